local function trap() error("a metamethod ran") end
local meta = { __index = trap, __newindex = trap, __len = trap, __eq = trap, __pairs = trap }
local t = setmetatable({}, meta)
print(rawget(t, 1), rawset(t, 1, "one") == t, rawget(t, 1.0), rawlen(t), next(t))
--> nil	true	one	1	1	one
print(rawequal(t, setmetatable({}, meta)), rawequal(1, 1.0), rawequal("a", "a"), rawlen("abc"))
--> false	true	true	3
print(pcall(rawget, "text", 1)) --> false	bad argument #1 to 'rawget' (table expected, got string)
print(pcall(rawget, t)) --> false	bad argument #2 to 'rawget' (value expected)
print(pcall(rawset, t, nil, 1)) --> false	table index is nil
print(pcall(rawset, t, 1)) --> false	bad argument #3 to 'rawset' (value expected)
print(pcall(rawlen, 5)) --> false	bad argument #1 to 'rawlen' (table or string expected, got number)
print(pcall(rawequal, 1)) --> false	bad argument #2 to 'rawequal' (value expected)
