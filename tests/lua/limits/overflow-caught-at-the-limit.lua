-- An overflow that is caught right at the limit is over: the next one is an ordinary error too.
local function nest() pcall(nest) end
local function substitute() string.gsub("a", ".", substitute) end
nest()
print(pcall(substitute)) --~> false\t.*C stack overflow

local function large() local a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z end
local function climb() return pcall(large) and 1 + climb() or 0 end
local function endless() return 1 + endless() end
print(climb() > 10000) --> true
print(pcall(endless)) --~> false\t.*stack overflow

-- A message handler keeps its extra room after catching an error of its own.
local function handler(message)
  pcall(error)
  return select(2, pcall(string.match, message, "%a* ?stack overflow"))
end
print(xpcall(endless, handler)) --~> false\t ?stack overflow
print(xpcall(substitute, handler)) --> false	C stack overflow
