local a, b, c = 1, 2
print(a, b, c) --> 1	2	nil
a, b = b, a
print(a, b) --> 2	1
a, b = 1, 2, print("extra values are evaluated") --> extra values are evaluated
local t, i = {}, 1
i, t[i] = i + 1, "old index"
print(i, t[1], t[2]) --> 2	old index	nil
local first = t
t, t.x = {}, "old table"
print(t.x, first.x) --> nil	old table
local function three() return 1, 2, 3 end
a, b, c = three(), 10
print(a, b, c) --> 1	10	nil
a, b, c = 0, three()
print(a, b, c) --> 0	1	2
