-- Validates orders against a schema, with errors as strings and as objects.
-- result: 9460911 336311 7425
local ROUNDS = 90000

local ValidationError = {}
ValidationError.__index = ValidationError
function ValidationError:__tostring() return self.field .. ": " .. self.reason end

local function reject(field, reason)
  error(setmetatable({ field = field, reason = reason }, ValidationError))
end

local schema = {
  { field = "id", type = "number", min = 1 },
  { field = "customer", type = "string" },
  { field = "quantity", type = "number", min = 1, max = 90 },
  { field = "coupon", type = "string", optional = true },
}

local function validate(order)
  for _, rule in ipairs(schema) do
    local value = order[rule.field]
    if value == nil then
      if not rule.optional then reject(rule.field, "is missing") end
    elseif type(value) ~= rule.type then
      reject(rule.field, "must be a " .. rule.type)
    elseif rule.min and value < rule.min or rule.max and value > rule.max then
      reject(rule.field, "is out of range")
    end
  end
  return order
end

local function price(order)
  assert(order.quantity % 13 ~= 0, "out of stock")
  return order.quantity * order.item.price
end

local function with_retry(attempts, action, ...)
  local ok, result
  for _ = 1, attempts do
    ok, result = pcall(action, ...)
    if ok then return result end
  end
  error(result, 0)
end

local function process(order) return with_retry(2, price, validate(order)) end

local function describe(problem)
  if getmetatable(problem) == ValidationError then return { invalid = tostring(problem) } end
  return { failed = true }
end

local item = { price = 3 }
local revenue, invalid, failed = 0, 0, 0
for id = 1, ROUNDS do
  local order = { id = id, customer = id % 19 ~= 0 and "acme" or id, quantity = id % 100, item = id % 31 ~= 0 and item or nil }
  local ok, result = xpcall(process, describe, order)
  if ok then
    revenue = revenue + result
  elseif result.invalid then
    invalid = invalid + #result.invalid
  else
    failed = failed + 1
  end
end
return revenue .. " " .. invalid .. " " .. failed
