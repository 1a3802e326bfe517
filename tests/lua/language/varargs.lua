local function count(...) return select("#", ...) end
print(count(), count(nil), count(nil, nil)) --> 0	1	2
local function after(first, second, ...) return second, ... end
print(after(1)) --> nil
print(after(1, 2, 3, nil)) --> 2	3	nil
print((function(...) local a, b = ...; return a, b, (...), ... end)("only")) --> only	nil	only	only
print(select(-1, "a", "b", "c"), select(2, "a", "b", "c")) --> c	b	c
print(pcall(select, 0)) --> false	bad argument #1 to 'select' (index out of range)
print(load("return ...")("chunks", "too")) --> chunks	too
print(load("return function() return ... end"))
--> nil	[string "return function() return ... end"]:1: cannot use '...' outside a vararg function near '...'
