local t = { "a", x = 1, "b"; [10] = "j", "c", }
print(#t, t[3], t.x, t[10]) --> 3	c	1	j
print(({ x = 1, x = 2 }).x, ({ [1] = "keyed", "listed" })[1], next({ x = nil })) --> 2	listed	nil
local long = load("return {" .. ("7,"):rep(1000) .. "...}")(8, 9)
print(#long, long[1000], long[1002]) --> 1002	7	9
local fields = {}
for i = 1, 300 do fields[i] = ("k%d = %d.5"):format(i, i) end
print(load("return {" .. table.concat(fields, ",") .. "}")().k300) --> 300.5
