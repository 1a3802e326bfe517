print(debug.gethook()) --> nil
local thread = coroutine.create(function() while true do end end)
local function stop() error("too long", 0) end
debug.sethook(thread, stop, "", 1000)
print(debug.gethook(thread) == stop, debug.gethook(), select(2, debug.gethook(thread)))
--> true	nil		1000
print(coroutine.resume(thread)) --> false	too long

thread = coroutine.create(function() for _ = 1, 100 do end end)
debug.sethook(thread, function() coroutine.yield() end, "", 10)
print(coroutine.resume(thread)) --> false	attempt to yield across a C-call boundary
