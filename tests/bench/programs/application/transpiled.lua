-- An inventory, in the style that compilers from TypeScript emit: prototypes, helper functions,
-- a leading self on every callback, indices shifted by one, and switch and continue as loops.
-- result: 726357
local ROUNDS = 320

local function __Class()
  local class = { prototype = {} }
  class.prototype.__index = class.prototype
  class.prototype.constructor = class
  return class
end
local function __Extends(class, base)
  class.____super = base
  setmetatable(class, { __index = base })
  setmetatable(class.prototype, base.prototype)
end
local function __New(class, ...)
  local object = setmetatable({}, class.prototype)
  object:____constructor(...)
  return object
end
local function __InstanceOf(value, class)
  local current = type(value) == "table" and value.constructor
  while current and current ~= class do current = current.____super end
  return current == class
end
local function __ArrayMap(self, callback, this)
  local mapped = {}
  for i = 1, #self do mapped[i] = callback(this, self[i], i - 1, self) end
  return mapped
end
local function __ArrayFilter(self, callback, this)
  local kept, count = {}, 0
  for i = 1, #self do
    if callback(this, self[i], i - 1, self) then
      count = count + 1
      kept[count] = self[i]
    end
  end
  return kept
end
local function __ArrayReduce(self, callback, ...)
  local first, total = 1, ...
  if select("#", ...) == 0 then first, total = 2, self[1] end
  for i = first, #self do total = callback(nil, total, self[i], i - 1, self) end
  return total
end
local function __Assign(target, ...)
  local sources = { ... }
  for i = 1, #sources do
    for key in pairs(sources[i]) do target[key] = sources[i][key] end
  end
  return target
end
local function __Iterate(iterator)
  return function()
    local step = iterator:next()
    if not step.done then return true, step.value end
  end
end

local Map = __Class()
function Map.prototype.____constructor(self)
  self.order = {}
  self.items = {}
  self.size = 0
end
function Map.prototype.get(self, key) return self.items[key] end
function Map.prototype.set(self, key, value)
  if self.items[key] == nil then
    self.size = self.size + 1
    self.order[self.size] = key
  end
  self.items[key] = value
  return self
end
function Map.prototype.entries(self)
  local index = 0
  return { next = function()
    index = index + 1
    local key = self.order[index]
    return { done = key == nil, value = { key, self.items[key] } }
  end }
end

local ____exports = {}
____exports.Category = { Tool = 0, Food = 1, Book = 2 }
____exports.Item = __Class()
local Item = ____exports.Item
function Item.prototype.____constructor(self, id, category, price)
  if price == nil then price = 10 end
  self.id = id
  self.category = category
  self.price = price
end
function Item.prototype.value(self) return self.price end
function Item.prototype.shelf(self)
  local label
  repeat
    local ____switch4 = self.category
    local ____cond4 = ____switch4 == ____exports.Category.Tool
    if ____cond4 then
      label = "tools"
      break
    end
    ____cond4 = ____cond4 or ____switch4 == ____exports.Category.Food
    if ____cond4 then
      label = "food"
      break
    end
    do label = "other" end
  until true
  return (label .. "-") .. tostring(self.id % 8)
end
____exports.Perishable = __Class()
local Perishable = ____exports.Perishable
__Extends(Perishable, Item)
function Perishable.prototype.____constructor(self, id, price, days)
  Item.prototype.____constructor(self, id, ____exports.Category.Food, price)
  self.days = days
end
function Perishable.prototype.value(self)
  return self.days < 3 and math.floor(Item.prototype.value(self) / 2) or Item.prototype.value(self)
end

function ____exports.audit(self, round)
  local items = {}
  do
    local i = 0
    while i < 300 do
      do
        if (i + round) % 11 == 0 then goto __continue9 end
        items[#items + 1] = i % 3 == 1 and __New(Perishable, i, i % 40, i % 7) or __New(Item, i, i % 3)
      end
      ::__continue9::
      i = i + 1
    end
  end
  local fresh = __ArrayFilter(items, function(____, item) return not __InstanceOf(item, Perishable) or item.days > 0 end)
  local rows = __ArrayMap(fresh, function(____, item, index)
    return __Assign({}, { index = index, count = 1 }, { shelf = item:shelf(), value = item:value() })
  end)
  local shelves = __New(Map)
  for ____, row in ipairs(rows) do
    local ____opt_0 = shelves:get(row.shelf)
    shelves:set(row.shelf, { total = (____opt_0 and ____opt_0.total or 0) + row.value })
  end
  local result = __ArrayReduce(rows, function(____, sum, row) return sum + row.count end, 0)
  for ____, ____value in __Iterate(shelves:entries()) do
    local name, shelf = ____value[1], ____value[2]
    result = (result * 7 + #name + shelf.total) % 1000003
  end
  return result
end

local checksum = 0
for round = 1, ROUNDS do checksum = (checksum + ____exports.audit(nil, round)) % 1000003 end
return tostring(checksum)
