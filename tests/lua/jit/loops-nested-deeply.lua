-- With goto, loops nest far deeper than blocks may.
local DEPTH = 2400
local lines = { "local n, never = 0" }
for i = 1, DEPTH do lines[#lines + 1] = ("::l%d:: never = nil"):format(i) end
lines[#lines + 1] = "n = n + 1"
for i = DEPTH, 1, -1 do lines[#lines + 1] = ("if never then goto l%d end"):format(i) end
lines[#lines + 1] = "return n"
local run, total = assert(load(table.concat(lines, "\n"))), 0
for _ = 1, 2000 do total = total + run() end
print(total) --> 2000
