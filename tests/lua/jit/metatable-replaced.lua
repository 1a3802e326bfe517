local Slow, Fast = {}, {}
Slow.__index, Fast.__index = Slow, Fast
function Slow:speed() return 1 end
function Fast:speed() return 100 end
local object, distance = setmetatable({}, Slow), 0
local changes = {
  [10000] = function() setmetatable(object, Fast) end,
  [20000] = function() function Fast:speed() return 3 end end,
  [30000] = function() Fast.__index = Slow end,
  [40000] = function() Fast.__index = function() return function() return 7 end end end,
  [50000] = function() object.speed = function() return 11 end end,
  [60000] = function() object.speed = nil; setmetatable(object, nil) end,
}
print(pcall(function()
  for i = 1, 70000 do
    distance = distance + object:speed()
    if changes[i] then changes[i]() end
  end
end)) --> false	main.lua:16: attempt to call a nil value (method 'speed')
print(distance) --> 1230000
