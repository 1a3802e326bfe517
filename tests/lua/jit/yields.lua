local function maybe_pause(i) if i % 1000 == 0 then return coroutine.yield(i) end return 1 end
local proxy = setmetatable({}, { __index = function(_, i) return maybe_pause(i) end })
local step = coroutine.wrap(function()
  local whole, fraction = 0, 0.5
  for i = 1, 20000 do
    whole = whole + maybe_pause(i) + proxy[i] + select(2, pcall(maybe_pause, i))
    fraction = fraction + 0.25
  end
  return nil, whole, fraction
end)
local at, whole, fraction = step()
while at do at, whole, fraction = step(at < 18000 and 2 or 2.5) end
print(whole, fraction) --> 60064.5	5000.5

local function numbers(from) return coroutine.wrap(function() for i = from, from + 20000 do coroutine.yield(i) end end) end
local odd, total = numbers(0.5), 0
for n in numbers(1) do total = total + n - odd() end
print(total) --> 10000.5
