local list = { "b", "d" }
table.insert(list, "e")
table.insert(list, 1, "a")
table.insert(list, 3, "c")
print(table.concat(list), table.remove(list), table.remove(list, 1), table.remove(list, 4), table.concat(list, ","))
--> abcde	e	a	nil	b,c,d
print(table.concat({ 1, 2.5, "x" }, 0, 2), table.unpack({ 1, 2, 3 }, 0, 2)) --> 2.50x	nil	1	2
print(table.pack(nil, nil).n, select("#", table.unpack({}, math.maxinteger, math.maxinteger)))
--> 2	1
print(table.concat(table.move({ 1, 2, 3 }, 1, 3, 2)), table.concat(table.move({ 1, 2, 3 }, 2, 3, 1)),
  table.concat(table.move({ 1, 2, 3 }, 1, 3, 2, { 0 })), table.move({ 1 }, 1, 1, 1 << 32 | 1)[1 << 32 | 1])
--> 1123	233	0123	1

local items, log = { 10, 20, 30 }, {}
local proxy = setmetatable({}, {
  __len = function() return #items end,
  __index = function(_, index) log[#log + 1] = index; return items[index] end,
  __newindex = function(_, index, value) log[#log + 1] = index .. "="; items[index] = value end,
})
table.insert(proxy, 2, 15)
print(table.remove(proxy, 3), table.concat(proxy, "+"), table.concat(log, " "))
--> 20	10+15+30	3 4= 2 3= 2= 3 4 3= 4= 1 2 3
print(table.unpack(setmetatable({ 1, nil, 3 }, { __index = function() return "hole" end }), 1, 4))
--> 1	hole	3	hole

print(pcall(table.insert, {}, 1 << 32 | 1, 0))
--> false	bad argument #2 to 'table.insert' (position out of bounds)
print(pcall(table.insert, {}, 1, 2, 3)) --> false	wrong number of arguments to 'insert'
print(pcall(table.remove, { 1 }, 3))
--> false	bad argument #2 to 'table.remove' (position out of bounds)
print(pcall(table.concat, { 1, {} }))
--> false	invalid value (table) at index 2 in table for 'concat'
print(pcall(table.unpack, {}, 1, 1 << 32 | 1)) --> false	too many results to unpack
print(pcall(table.move, {}, 1, 2, math.maxinteger))
--> false	bad argument #4 to 'table.move' (destination wrap around)
print(table.create and #table.create(100, 100), table.create and select(2, pcall(table.create, -1)))
--5.4> nil	nil
--5.5> 0	bad argument #1 to 'table.create' (out of range)
