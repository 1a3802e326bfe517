-- A key that is not a string takes an object's shape away. Its methods come from its class until
-- it has one of its own, or another class.
local mark = {}
local Class = { value = function() return 1 end }
Class.__index = Class
local Other = { __index = { value = function() return 100 end } }
local objects = {}
for i = 1, 10 do objects[i] = setmetatable({ [mark] = true, ["key" .. i] = i, size = i }, Class) end

local function sum(read, change)
  local total = 0
  for i = 1, 40000 do
    total = total + read(objects[i % 10 + 1])
    if i == 30000 then change() end
  end
  return total
end

print(sum(function(it) return it:value() end, function()
  objects[1].value = function() return 10 end
end)) --> 49000
objects[1].value = nil
print(sum(function(it) return it:value() end, function()
  setmetatable(objects[2], Other)
end)) --> 139000
print(sum(function(it) return it.size end, function()
  objects[3].size, Class.size = nil, 1003
end)) --> 1220000

local written = 0
local Handled = {
  __index = function(_, key) return #key end,
  __newindex = function(_, _, value) written = written + value end,
}
for _, object in ipairs(objects) do setmetatable(object, Handled) end
print(sum(function(it) return it.four end, function()
  rawset(objects[4], "four", 0)
end)) --> 156000
sum(function(it)
  it.field = 1
  return 0
end, function() rawset(objects[5], "field", 0) end)
print(written, objects[5].field) --> 39000	1
print(sum(function(it) return it.four end, function()
  Handled.__index = function() return 0 end
end)) --> 108000
