-- Functional style: lazy sequences, composition, memoising and objects made of closures.
-- result: 795159
local ROUNDS = 1100

local function range(from, to)
  local current = from - 1
  return function()
    current = current + 1
    if current <= to then return current end
  end
end

local function map(source, transform)
  return function()
    local value = source()
    if value ~= nil then return transform(value) end
  end
end

local function filter(source, keep)
  return function()
    for value in source do
      if keep(value) then return value end
    end
  end
end

local function fold(source, total, combine)
  for value in source do total = combine(total, value) end
  return total
end

local function compose(f, g) return function(x) return f(g(x)) end end
local function adder(n) return function(x) return x + n end end
local function times(n) return function(x) return x * n end end

local function memoize(f)
  local cache = {}
  return function(n)
    if cache[n] == nil then cache[n] = f(n) end
    return cache[n]
  end
end

local function account(balance)
  local operations = 0
  local function change(amount)
    operations = operations + 1
    balance = balance + amount
  end
  return {
    deposit = change,
    withdraw = function(amount)
      if amount > balance then return false end
      change(-amount)
      return true
    end,
    summary = function() return balance + operations end,
  }
end

local checksum = 0
for round = 1, ROUNDS do
  local scaled = map(range(1, 1000), compose(adder(round), times(3)))
  local even = filter(scaled, function(n) return n % 2 == 0 end)
  checksum = fold(even, checksum, function(total, n) return (total * 7 + n) % 1000003 end)

  local ways
  ways = memoize(function(n) return n < 3 and 1 or (ways(n - 1) + ways(n - 3)) % 9973 end)
  checksum = checksum + ways(90)

  for opening in range(1, 100) do
    local savings = account(opening)
    savings.deposit(round % 50)
    if not savings.withdraw(60) then savings.deposit(1) end
    checksum = checksum + savings.summary()
  end
end
return tostring(checksum)
