local function values(from, to, step)
  local seen = {}
  for i = from, to, step do seen[#seen + 1] = i end
  return "[" .. table.concat(seen, " ") .. "]"
end
local max, min = math.maxinteger, math.mininteger
print(values(1, 3, 1), values(3, 1, -1), values(1, 0, 1), values(1, 10, 4))
--> [1 2 3]	[3 2 1]	[]	[1 5 9]
print(values(1, 2.9, 1), values(1.0, 2, 1), values(1, 2, 0.5), values(-1, -2.5, -1))
--> [1 2]	[1.0 2.0]	[1.0 1.5 2.0]	[-1 -2]
print(values(max - 1, max, 1), values(max - 1, math.huge, 1))
--> [9223372036854775806 9223372036854775807]	[9223372036854775806 9223372036854775807]
print(values(min + 1, min, -1), values(min, max, max))
--> [-9223372036854775807 -9223372036854775808]	[-9223372036854775808 -1 9223372036854775806]
print(values(1, 0 / 0, 1), values(1, -math.huge, 1), values(max, min, min))
--> []	[]	[9223372036854775807 -1]
print(pcall(values, 1, 2, 0)) --> false	main.lua:3: 'for' step is zero
print(pcall(values, "a", 2, 1))
--> false	main.lua:3: bad 'for' initial value (number expected, got string)
print(pcall(values, 1, {}, 1)) --> false	main.lua:3: bad 'for' limit (number expected, got table)
print(pcall(values, 1, 2, nil)) --> false	main.lua:3: bad 'for' step (number expected, got nil)
local limit, count = 3, 0
for _ = 1, limit do limit, count = 100, count + 1 end
print(count) --> 3
