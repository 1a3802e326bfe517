local max, min = math.maxinteger, math.mininteger
print(max + 1 == min, min - 1 == max, max * 2, -min) --> true	true	-2	-9223372036854775808
print(7 // 2, -7 // 2, 7 // -2, -7 // -2) --> 3	-4	-4	3
print(7 % 3, -7 % 3, 7 % -3, -7 % -3) --> 1	2	-2	-1
print(min // -1, min % -1, max // min, max % min) --> -9223372036854775808	0	-1	-1
print(6 / 2, 2 ^ 2, 7 // 2.0, 3 * 1.0) --> 3.0	4.0	3.0	3.0
print(pcall(function() return 1 // 0 end)) --> false	main.lua:7: attempt to divide by zero
print(pcall(function() return 1 % 0 end)) --> false	main.lua:8: attempt to perform 'n%0'
