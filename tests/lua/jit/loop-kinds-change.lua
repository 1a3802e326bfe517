local function walk(from, to, step)
  local last, turns = nil, 0
  for i = from, to, step do last, turns = i, turns + 1 end
  return last, turns
end
print(walk(1, 20000, 1)) --> 20000	20000
print(walk(20000, 1, -3)) --> 2	6667
print(walk(1, 2000, 0.25)) --> 2000.0	7997
print(walk(1, 20000.5, 2)) --> 19999	10000
print(walk(1, 0, 1)) --> nil	0
print(pcall(walk, 1, 2, 0)) --> false	main.lua:3: 'for' step is zero
local function count(...)
  local n = 0
  for _ in ... do n = n + 1 end
  return n
end
local list = { extra = true }
for i = 1, 20000 do list[i] = i end
print(count(ipairs(list)), count(pairs(list)), count(("ab"):rep(9000):gmatch("a")), count(next, list))
--> 20000	20001	9000	20001
