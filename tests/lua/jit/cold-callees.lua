-- A hot caller whose callee has never run before.
local function caller(callee, ...)
  local first, second = callee(...)
  return first, second
end
local function outer(callee, ...)
  local kept = { 7 }
  local first, second = caller(callee, ...)
  for _ = 1, 1 do kept[1] = kept[1] + 1 end
  return first, second, kept[1]
end
local warm = { function() return 1 end, function() return 2, 3 end }
local function after_warming(callee, ...)
  for i = 1, 20000 do outer(warm[i % 2 + 1]) end
  return outer(callee, ...)
end

print(after_warming(function() end)) --> nil	nil	8
print(after_warming(function(...) return select("#", ...), ... end, "a", "b")) --> 2	a	8
print(pcall(after_warming, function() error("deep", 2) end)) --> false	main.lua:3: deep
print(after_warming(function() return debug.getinfo(3, "l").currentline end)) --> 8	nil	8

local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
print(after_warming(depth, 5000)) --> 5000	nil	8
print(after_warming(function() return select("#", table.unpack({}, 1, 100000)) end)) --> 100000	nil	8
print(after_warming(function()
  local last
  for i = 1, 200000 do last = { i } end
  return last[1]
end)) --> 200000	nil	8

local resume = coroutine.wrap(after_warming)
print(resume(function() return coroutine.yield("out"), "and back" end)) --> out
print(resume("in")) --> in	and back	8

local endless = setmetatable({}, { __index = function(self, n) return self[n + 1] end })
local function handler(message) return message:match("stack overflow") end
print(xpcall(after_warming, handler, function() return endless[1] end)) --> false	stack overflow

Step = function() return 1 end
local function twice(between)
  local before = Step()
  between()
  return before + Step()
end
for i = 1, 20000 do twice(warm[i % 2 + 1]) end
print(twice(function() Step = function() return 10 end end)) --> 11
