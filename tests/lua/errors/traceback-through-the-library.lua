local function tail() error("deep") end
local proxy = setmetatable({}, { __index = function() return tail() end })
local function compare() return proxy.x end
coroutine.wrap(function()
  print(select(2, xpcall(table.sort, debug.traceback, { 1, 2 }, compare)))
end)()
--> main.lua:1: deep
--> stack traceback:
--5.5> 	[C]: in global 'error'
--5.4> 	[C]: in function 'error'
--> 	main.lua:1: in function <main.lua:1>
--> 	(...tail calls...)
--> 	main.lua:3: in function <main.lua:3>
--> 	[C]: in function 'table.sort'
--5.5> 	[C]: in global 'xpcall'
--5.4> 	[C]: in function 'xpcall'
--> 	main.lua:5: in function <main.lua:4>

local failed = coroutine.create(function() for _ in function() local _ = #nil end do end end)
coroutine.resume(failed)
print(debug.traceback(failed))
--> stack traceback:
--> 	main.lua:19: in for iterator 'for iterator'
--> 	main.lua:19: in function <main.lua:19>
print(debug.traceback(failed, "from level 1", 1))
--> from level 1
--> stack traceback:
--> 	main.lua:19: in function <main.lua:19>
print(debug.traceback(compare) == compare, debug.traceback(coroutine.create(print)))
--> true	stack traceback:
