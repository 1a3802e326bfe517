-- Helpers that pass argument lists around: a logger, partial application and wrappers.
-- result: 966236 100000 200000 298612
local ROUNDS = 100000

local function sum(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + (select(i, ...) or 0) end
  return total
end

local function bounds(first, ...)
  local low, high = first, first
  for _, value in ipairs({ ... }) do
    low, high = math.min(low, value), math.max(high, value)
  end
  return low, high
end

local function partial(f, ...)
  local bound = table.pack(...)
  return function(...)
    local arguments = { table.unpack(bound, 1, bound.n) }
    local count = select("#", ...)
    table.move({ ... }, 1, count, bound.n + 1, arguments)
    return f(table.unpack(arguments, 1, bound.n + count))
  end
end

local function each(f, first, ...)
  if first == nil then return end
  return f(first), each(f, ...)
end

local calls, results = 0, 0
local function counted(f)
  local function finish(...)
    results = results + select("#", ...)
    return ...
  end
  return function(...)
    calls = calls + 1
    return finish(f(...))
  end
end

local logged = 0
local function log(level, format, ...)
  if level >= 7 then logged = logged + #format:format(...) end
end

local function double(n) return n * 2 end
local counted_bounds, plus_ten = counted(bounds), partial(sum, 1, 2, 3, 4)
local checksum = 0
for i = 1, ROUNDS do
  local low, high = counted_bounds(i % 17, i % 5, i % 29, 11)
  checksum = (checksum + sum(low, nil, high, i) + plus_ten(low, high) + sum(each(double, low, high, 3))) % 1000003
  log(i % 8, "step %d: %d to %d (%s)", i, low, high, "ok")
end
return table.concat({ checksum, calls, results, logged }, " ")
