local Cat, Dog = {}, {}
function Cat:legs() return 4 end
function Dog:legs() return 40 end
local function new(class) return setmetatable({ age = 1 }, { __index = class }) end

-- Each change comes between two uses of one object, in code that has seen only cats.
local function around(change)
  local use = load([[
    local object, metatable, other, is_due = ...
    local before = object:legs()
    if is_due then ]] .. change .. [[ end
    object.extra = 1
    return before + object:legs() + (rawget(object, "extra") or 1000)]])
  local spare, other, total = new(Cat), { Dog = Dog, key = "__index", bin = {} }, 0
  for i = 1, 20000 do
    local object = new(Cat)
    total = total + use(object, getmetatable(i == 20000 and object or spare), other, true)
    spare = new(Cat)
  end
  return total - 19999 * 9
end
print(around("metatable.__index = other.Dog")) --> 45
print(around("metatable[other.key] = other.Dog")) --> 45
print(around("rawset(metatable, '__index', other.Dog)")) --> 45
print(around("metatable.__newindex = other.bin")) --> 1008
print(around("metatable.__index = function() return other.Dog.legs end")) --> 45

local function legs(object) return object:legs() end
local function metatable_of(object) return object:legs() and getmetatable(object) end
for _ = 1, 20000 do
  local cat = new(Cat)
  assert(legs(cat) == 4 and metatable_of(cat) == getmetatable(cat))
end
print(legs(new(Dog)), (pcall(legs, { age = 1 })), (pcall(legs, new(nil)))) --> 40	false	false
Cat.legs = Dog.legs
print(legs(new(Cat))) --> 40
