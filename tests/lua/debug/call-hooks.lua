local events = {}
local function leaf(x) return math.abs(x), "second" end
local function tail(x) return leaf(x) end
local function hook(event) events[#events + 1] = event .. ":" .. tostring(debug.getinfo(2, "n").name) end
debug.sethook(hook, "cr")
tail(-1)
debug.sethook()
print(table.concat(events, " "))
--> return:sethook call:tail tail call:nil call:abs return:abs return:nil call:sethook

local returned = {}
debug.sethook(function()
  local info = debug.getinfo(2, "fr")
  for i = 1, info.func == leaf and info.ntransfer or 0 do returned[i] = select(2, debug.getlocal(2, info.ftransfer + i - 1)) end
end, "r")
leaf(-5)
debug.sethook()
print(table.unpack(returned)) --> 5	second
