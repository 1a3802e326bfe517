print(select("#"), select("#", nil, nil), select(-1, "a", "b"), select(2, "a", "b", "c"))
--> 0	2	b	b	c
print(select("#", select(math.maxinteger, "a"))) --> 0
print(pcall(select, math.mininteger, "a"))
--> false	bad argument #1 to 'select' (index out of range)
print(pcall(select, 0)) --> false	bad argument #1 to 'select' (index out of range)
print(assert(1, "kept", nil)) --> 1	kept	nil
print(pcall(assert)) --> false	bad argument #1 to 'assert' (value expected)
print(select("#", pairs({})), pairs({}) == next, ipairs({}) == ipairs({}))
--5.5> 4	true	true
--5.4> 3	true	true
print(pcall(next, { a = 1 }, "b")) --> false	invalid key to 'next'
print(rawlen({ 1, 2 }), rawlen("abc"), pcall(rawlen, 1))
--> 2	3	false	bad argument #1 to 'rawlen' (table or string expected, got number)
local squares = setmetatable({}, { __index = function(_, n) return n < 4 and n * n or nil end })
local sum = 0
for _, square in ipairs(squares) do sum = sum + square end
print(sum) --> 14
