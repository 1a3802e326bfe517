local a, b = 1, 2
local function sum() return a + b end
local function second() return b end
print(debug.getupvalue(sum, 2)) --> b	2
print(select("#", debug.getupvalue(sum, 3)), select("#", debug.getupvalue(print, 1))) --> 0	0
print(debug.setupvalue(sum, 1, 10), a, sum()) --> a	10	12
print(debug.upvalueid(sum, 2) == debug.upvalueid(second, 1), debug.upvalueid(sum, 1) == debug.upvalueid(second, 1))
--> true	false
print(type(debug.upvalueid(sum, 1)), debug.upvalueid(sum, 3)) --> userdata	nil
debug.upvaluejoin(second, 1, sum, 1)
a = 20
print(second(), b) --> 20	2
print(pcall(debug.upvaluejoin, second, 2, sum, 1))
--> false	bad argument #2 to 'debug.upvaluejoin' (invalid upvalue index)
