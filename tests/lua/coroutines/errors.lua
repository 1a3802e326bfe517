local thread = coroutine.create(function() error("inside") end)
print(coroutine.resume(thread)) --> false	main.lua:1: inside
print(coroutine.status(thread), coroutine.resume(thread)) --> dead	false	cannot resume dead coroutine
local wrapped = coroutine.wrap(function() error("inside") end)
print(pcall(function() wrapped() end)) --> false	main.lua:5: main.lua:4: inside
print(pcall(function() wrapped() end)) --> false	main.lua:6: cannot resume dead coroutine
local object = {}
print(select(2, pcall(coroutine.wrap(error), object)) == object) --> true
