local function hook() end
debug.sethook(hook, "lc", 7)
local child = coroutine.create(print)
local registered = debug.getregistry()._HOOKKEY[coroutine.running()]
debug.sethook()
print(registered == hook, debug.gethook(child)) --> true	nil	cl	7
debug.sethook(child)
print(debug.gethook(child)) --> nil
