local function with(event, handler) return setmetatable({}, { [event] = handler }) end
print(tostring(with("__tostring", function() return "first", "second" end))) --> first
print(pcall(tostring, with("__tostring", function() end)))
--> false	'__tostring' must return a string
print(coroutine.wrap(pcall)(tostring, with("__tostring", coroutine.yield)))
--> false	attempt to yield across a C-call boundary
print(pairs(with("__pairs", function() return 1 end)))
--5.5> 1	nil	nil	nil
--5.4> 1	nil	nil
print(pairs(with("__pairs", function() return 1, 2, 3, 4, 5 end)))
--5.5> 1	2	3	4
--5.4> 1	2	3
local resume = coroutine.wrap(pairs)
print(type(resume(with("__pairs", coroutine.yield))), (resume("resumed"))) --> table	resumed
