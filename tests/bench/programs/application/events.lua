-- An event emitter that drives a store with reducers, and an observable proxy.
-- result: 6250 64107 1228613 31245
local ROUNDS = 75000

local Emitter = {}

function Emitter:new()
  self.__index = self
  return setmetatable({ listeners = {} }, self)
end

function Emitter:on(event, listener)
  self.listeners[event] = self.listeners[event] or {}
  table.insert(self.listeners[event], listener)
  return function() self:off(event, listener) end
end

function Emitter:off(event, listener)
  for i, other in ipairs(self.listeners[event]) do
    if other == listener then return table.remove(self.listeners[event], i) end
  end
end

function Emitter:once(event, listener)
  local cancel
  cancel = self:on(event, function(...)
    cancel()
    return listener(...)
  end)
end

function Emitter:emit(event, ...)
  local listeners = self.listeners[event]
  if not listeners then return false end
  for _, listener in ipairs({ table.unpack(listeners) }) do
    if listener(...) == false then break end
  end
  return true
end

local function merge(base, changes)
  local copy = {}
  for key, value in pairs(base) do copy[key] = value end
  for key, value in pairs(changes) do copy[key] = value end
  return copy
end

local function observable(fields, emitter)
  return setmetatable({}, {
    __index = fields,
    __newindex = function(_, key, value)
      local old = fields[key]
      fields[key] = value
      if old ~= value then emitter:emit("change:" .. key, value, old) end
    end,
  })
end

local reducers = {
  add = function(state, action) return merge(state, { items = state.items + 1, total = state.total + action.price }) end,
  coupon = function(state, action) return merge(state, { discount = action.percent }) end,
  checkout = function(state) return merge(state, { items = 0, total = 0, orders = state.orders + 1 }) end,
}

local bus = Emitter:new()
local state = { items = 0, total = 0, discount = 0, orders = 0, user = "guest" }
local view = observable({ badge = 0, due = 0 }, bus)
local redraws, revenue, greetings = 0, 0, 0

bus:on("action", function(action) return action.price ~= 0 end)
bus:on("action", function(action)
  local before = state
  state = reducers[action.type](state, action)
  bus:emit("state", state, before)
end)
bus:on("state", function(now)
  view.badge = now.items
  view.due = now.total * (100 - now.discount) // 100
end)
bus:on("change:badge", function() redraws = redraws + 1 end)
bus:on("change:due", function(due, old) if due == 0 then revenue = revenue + old end end)

for i = 1, ROUNDS do
  if i % 12 == 0 then
    bus:emit("action", { type = "checkout" })
    bus:once("state", function(now) greetings = greetings + #now.user end)
  elseif i % 7 == 0 then
    bus:emit("action", { type = "coupon", percent = i % 30 })
  else
    bus:emit("action", { type = "add", price = i % 50 })
  end
end
return table.concat({ state.orders, redraws, revenue, greetings }, " ")
