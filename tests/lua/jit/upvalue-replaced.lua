local step, action = 1, function(x) return x end
local function advance(x) return x + action(step) end
local function change(value) step = value end
local total = 0
for i = 1, 50000 do
  total = advance(total)
  if i == 10000 then change(2) end
  if i == 20000 then action = function(x) return x * 10 end end
  if i == 30000 then debug.setupvalue(change, 1, 0.5) end
  if i == 40000 then
    local other = 1000
    debug.upvaluejoin(advance, 2, function() return other end, 1)
  end
end
print(total) --> 100280000.0

local seen = 0
local function bump() seen = seen + 1 end
for _ = 1, 20000 do
  seen = seen + 1
  bump()
  pcall(bump)
end
print(seen) --> 60000
