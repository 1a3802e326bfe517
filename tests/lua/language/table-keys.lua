local t = {}
t[1], t[2.0], t[2 ^ 53], t[0.5], t[-0.0] = "a", "b", "big", "half", "zero"
print(t[1.0], t[2], t[1 << 53], t[0.5], t[0], t["1"], #t) --> a	b	big	half	zero	nil	2
print(math.type(next({ [3.0] = true })), math.type(next({ [2 ^ 63] = true }))) --> integer	float
t[true], t[false], t[print], t[t] = 1, 2, 3, 4
print(t[true], t[false], t[print], t[t], t[nil], t[0 / 0]) --> 1	2	3	4	nil	nil
t[("k"):rep(100)] = "long"
print(t[("kk"):rep(50)]) --> long
print(pcall(function() t[nil] = 1 end)) --> false	main.lua:9: table index is nil
print(pcall(function() t[0 / 0] = 1 end)) --> false	main.lua:10: table index is NaN
print(pcall(function() return { [nil] = 1 } end)) --> false	main.lua:11: table index is nil
