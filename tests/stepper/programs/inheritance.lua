local Animal = {}
Animal.__index = Animal
function Animal:speak() return self.name .. " says " .. self.sound end
local Dog = setmetatable({ sound = "woof" }, Animal)
Dog.__index = Dog
local function new(name)
  local self = setmetatable({}, Dog)
  self.name = name
  return self
end
local rex = new("Rex")
print(rex:speak(), rex.wings, ("rex"):upper())
