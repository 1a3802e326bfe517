local function inner(n) if n == 15000 then print(debug.traceback("hot")) end return n end
local function tail(n) return inner(n) end
local function middle(n) return tail(n) + 1 end
local object = setmetatable({}, { __index = function(_, n) return middle(n) + 1 end })
coroutine.wrap(function()
  local total = 0
  for i = 1, 20000 do total = total + object[i] end
  print(total)
end)()
--> hot
--> stack traceback:
--> 	main.lua:1: in function <main.lua:1>
--> 	(...tail calls...)
--> 	main.lua:3: in upvalue 'middle'
--> 	main.lua:4: in metamethod 'index'
--> 	main.lua:7: in function <main.lua:5>
--> 200050000
