print(2 ^ 3 ^ 2, -2 ^ 2, 2 ^ -1, -3 % 5, 1 + 2 * 3 - 4) --> 512.0	-4.0	0.5	2	3
print(1 .. 2 + 3, 1 << 2 + 1, 1 | 2 ~ 3 & 4, not 1 == 2, #"ab" + 1) --> 15	8	3	false	3
print(1 < 2 == true, nil or 1 and 2, 1 or error("unused"), false and error("unused")) --> true	2	1	false
print(nil and 1, false or nil, nil or false, not nil, not 0) --> nil	nil	false	true	false
local a, b = nil, 7
print((a or b) + 1, (a and 1 or 2) .. "", not (a and b), (a == nil) == (b ~= nil)) --> 8	2	true	true
