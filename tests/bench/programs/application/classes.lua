-- A payroll on a small class library, with three levels of inheritance and calls to super.
-- result: 984418 56000
local ROUNDS = 1400

local Object = {}
Object.__index = Object

function Object:init() end

function Object:extend(name)
  local class = { name = name, super = self }
  class.__index = class
  return setmetatable(class, { __index = self, __call = self.new })
end

function Object:new(...)
  local instance = setmetatable({}, self)
  instance:init(...)
  return instance
end

function Object:is(class)
  local current = getmetatable(self)
  while current do
    if current == class then return true end
    current = rawget(current, "super")
  end
  return false
end

local Worker = Object:extend("Worker")
function Worker:init(id, rate)
  self.id = id
  self.rate = rate
  self.hours = 0
end
function Worker:work(hours) self.hours = self.hours + hours end
function Worker:gross() return self.hours * self.rate end
function Worker:taxRate() return self:gross() > 2000 and 30 or 20 end
function Worker:net() return self:gross() * (100 - self:taxRate()) // 100 end

local Contractor = Worker:extend("Contractor")
function Contractor:taxRate() return 0 end

local Engineer = Worker:extend("Engineer")
function Engineer:init(id, rate, level)
  Engineer.super.init(self, id, rate)
  self.level = level or 1
end
function Engineer:gross() return Engineer.super.gross(self) + self.level * 100 end

local Manager = Engineer:extend("Manager")
function Manager:init(id, rate)
  Manager.super.init(self, id, rate, 4)
  self.reports = {}
end
function Manager:adopt(worker) table.insert(self.reports, worker) end
function Manager:gross() return Manager.super.gross(self) + #self.reports * 25 end

local paid, engineers = 0, 0
for month = 1, ROUNDS do
  local staff, boss = {}, nil
  for id = 1, 100 do
    local person
    if id % 10 == 1 then
      person = Manager(id, 60)
      boss = person
    else
      if id % 3 == 0 then
        person = Contractor(id, 55)
      elseif id % 3 == 1 then
        person = Engineer(id, 40, id % 4)
      else
        person = Worker(id, 20)
      end
      boss:adopt(person)
    end
    staff[#staff + 1] = person
  end
  for day = 1, 5 do
    for _, person in ipairs(staff) do person:work(6 + (person.id + day + month) % 4) end
  end
  for _, person in ipairs(staff) do
    paid = (paid + person:net()) % 1000003
    if person:is(Engineer) then engineers = engineers + 1 end
  end
end
return paid .. " " .. engineers
