print(12 & 10, 12 | 10, 12 ~ 10, ~0) --> 8	14	6	-1
print(1 << 63, 1 << 64, -1 >> 1, -1 >> 64, 8 << -2, 8 >> -2)
--> -9223372036854775808	0	9223372036854775807	0	2	32
print(1 << math.mininteger, 1 >> math.mininteger, -1 << math.maxinteger) --> 0	0	0
print(3.0 | 0, -2 ^ 63 | 0) --> 3	-9223372036854775808
print(pcall(function() return 1.5 | 0 end)) --> false	main.lua:6: number has no integer representation
print(pcall(function() local big = 2 ^ 63; return big & 1 end))
--> false	main.lua:7: number (local 'big') has no integer representation
print(pcall(function() return "1" | 0 end))
--> false	main.lua:9: attempt to perform bitwise operation on a string value (constant '1')
