-- A warehouse simulation whose objects each get a metatable of their own.
-- result: 884658
local TICKS = 90000

local function class(parent) return setmetatable({}, { __index = parent }) end
local function new(prototype, fields) return setmetatable(fields, { __index = prototype }) end

local Queue = class()
function Queue.empty() return new(Queue, { first = 1, last = 0, items = {} }) end
function Queue:size() return self.last - self.first + 1 end
function Queue:put(item)
  self.last = self.last + 1
  self.items[self.last] = item
end
function Queue:take()
  if self:size() == 0 then return nil end
  local item = self.items[self.first]
  self.items[self.first], self.first = nil, self.first + 1
  return item
end

local Parcel = class()
function Parcel:weight() return self.grams end
function Parcel:stamp(mark) self.marks = (self.marks * 7 + mark) % 9973 end
local Crate = class(Parcel)
function Crate:weight() return self.left:weight() + self.right:weight() + 50 end

local Station = class()
function Station:tick()
  local parcel = self.inbox:take()
  if parcel then
    parcel:stamp(self.number)
    self:handle(parcel)
  end
end
function Station:handle(parcel) self.after.inbox:put(parcel) end

local Packer, Sorter, Dock = class(Station), class(Station), class(Station)
function Packer:handle(parcel)
  if not self.held then
    self.held = parcel
    return
  end
  Station.handle(self, new(Crate, { left = self.held, right = parcel, marks = parcel.marks }))
  self.held = nil
end
function Sorter:handle(parcel)
  local target = parcel:weight() % 3 == 0 and self.detour or self.after
  target.inbox:put(parcel)
end
function Dock:handle(parcel) self.total = (self.total + parcel:weight() + parcel.marks) % 1000003 end

local stations, dock = {}, nil
for number, kind in ipairs { Dock, Station, Packer, Sorter, Station, Sorter, Packer, Station, Sorter } do
  dock = stations[1]
  stations[number] = new(kind, { number = number, inbox = Queue.empty(), after = stations[number - 1], detour = dock })
end
dock.total = 0

local seed = 1
for _ = 1, TICKS do
  seed = (seed * 75 + 74) % 65537
  stations[#stations].inbox:put(new(Parcel, { grams = seed % 900, marks = 0 }))
  for number = #stations, 1, -1 do stations[number]:tick() end
end
return tostring(dock.total)
