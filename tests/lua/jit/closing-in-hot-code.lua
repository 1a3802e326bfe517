local log, on_close = 0, nil
local Resource = {}
function Resource:__close(failure)
  log = (log * 3 + self.id + (failure and 1 or 0)) % 1000003
  if on_close then on_close(self) end
end
function Resource.__concat(left, right) return (tonumber(left) or left.id) + (tonumber(right) or right.id) end
local function open(id) return setmetatable({ id = id }, Resource) end

local function use(i, second)
  local outer <close> = open(i)
  do
    local first <close> = open(1)
    local other <close> = second
    if i % 7 == 0 then return (function() return outer.id end)(), first .. outer end
  end
  if i % 5 == 0 then return math.modf(i) end
  return outer .. "2", 3 .. outer
end
local function warm()
  local total = 0
  for i = 1, 20000 do
    local each <close> = i % 3 == 0 and open(5)
    local a, b = use(i, i % 2 == 0 and open(2))
    total = total + a + b
  end
  return total
end
print(warm(), log) --> 365797137.0	284233
print(pcall(use, 1, 42)) --> false	main.lua:14: variable 'other' got a non-closable value

on_close = function(self) if self.id == 1 then error("in close", 0) end end
print(pcall(use, 1)) --> false	in close
on_close = nil
warm()
on_close = function(self) coroutine.yield(self.id) end
local resume = coroutine.wrap(use)
print(resume(14, open(9)), resume(), resume(), resume()) --> 9	1	14	14	15
on_close = nil
warm()
print(log) --> 140191
