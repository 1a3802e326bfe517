local function show(value) return type(value) == "table" and "T" or value end
local x = setmetatable({ 1, 2 }, {
  __concat = function(a, b) return "(" .. show(a) .. "+" .. show(b) .. ")" end,
  __len = function() return "any value" end,
})
print(x .. 1, 1 .. x, x .. x) --> (T+1)	(1+T)	(T+T)
print("a" .. "b" .. x .. "c" .. "d") --> ab(T+cd)
print(#x, rawlen(x)) --> any value	2
print(pcall(table.unpack, x)) --> false	object length is not an integer
local virtual = setmetatable({}, { __len = function() return 3 end, __index = function(_, i) return i < 4 and i * i or nil end })
print(table.concat(virtual, ","), table.unpack(virtual)) --> 1,4,9	1	4	9
for i, square in ipairs(virtual) do print(i, square) end
--> 1	1
--> 2	4
--> 3	9
