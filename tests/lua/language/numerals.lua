print(0xff, 0XA, 0x.8p1, 0x1P-2, 3., .5, 1E2, 2e+1) --> 255	10	1.0	0.25	3.0	0.5	100.0	20.0
print(9223372036854775807, math.type(9223372036854775808), math.type(-9223372036854775808))
--> 9223372036854775807	float	float
print(0xffffffffffffffff, 0x10000000000000002) --> -1	2
print(load("return 1e")) --> nil	[string "return 1e"]:1: malformed number near '1e'
print(load("return 0x")) --> nil	[string "return 0x"]:1: malformed number near '0x'
print(load("return 3x")) --> nil	[string "return 3x"]:1: malformed number near '3x'
print(load("return 1..2")) --> nil	[string "return 1..2"]:1: malformed number near '1..2'
