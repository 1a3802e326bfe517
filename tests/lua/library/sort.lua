local function sorted(list, order)
  table.sort(list, order)
  return table.concat(list, " ")
end
print(sorted { 3, -1, 2, math.mininteger }, sorted { 0.5, -2.5, -1.5, 1 / 0 }, sorted { "b", "ab", "a", "B" })
--> -9223372036854775808 -1 2 3	-2.5 -1.5 0.5 inf	B a ab b

-- Ties end up where real Lua leaves them.
print(sorted { 1, 1.0, 0.0, 1, -0.0, 1.0, 0 }) --> 0 0.0 -0.0 1.0 1 1.0 1
print(sorted({ "cc", "b", "aa", "a", "bb", "c", "ddd", "dd" }, function(a, b) return #a < #b end))
--> a c b bb cc aa dd ddd

print(pcall(table.sort, { 1, 2, 3, 4, 5 }, function() return true end))
--> false	invalid order function for sorting
print(pcall(table.sort, { 1, "2" })) --> false	attempt to compare string with number
print(pcall(table.sort, { 1, 2 }, "order"))
--> false	bad argument #2 to 'table.sort' (function expected, got string)

local function is_sorted(list)
  for i = 2, #list do
    if list[i] < list[i - 1] then return false end
  end
  return true
end
local numbers, boxes, Box = {}, {}, { __lt = function(a, b) return a[1] < b[1] end }
for i = 1, 30000 do numbers[i] = i * 7919 % 10007 end
for i = 1, 500 do boxes[i] = setmetatable({ numbers[i] }, Box) end
table.sort(numbers)
table.sort(boxes)
print(is_sorted(numbers), is_sorted(boxes)) --> true	true
