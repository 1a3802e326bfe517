local object = {}
function object:method() print(debug.traceback("message")) end
function object.field() object:method() end
function global_function() object.field() end
local function upvalue() global_function() end
coroutine.wrap(function()
  local function nearby() upvalue() end
  nearby()
end)()
--> message
--> stack traceback:
--> 	main.lua:2: in method 'method'
--> 	main.lua:3: in field 'field'
--5.5> 	main.lua:4: in global 'global_function'
--5.4> 	main.lua:4: in function 'global_function'
--> 	main.lua:5: in upvalue 'upvalue'
--> 	main.lua:7: in local 'nearby'
--> 	main.lua:8: in function <main.lua:6>
