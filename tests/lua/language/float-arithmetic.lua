local inf, nan = math.huge, 0 / 0
print(1 / 0, -1 / 0, 1 // 0.0, -0.0, 0.0 * -1) --> inf	-inf	inf	-0.0	-0.0
print(5.5 // 2, -5.5 // 2, 5.5 % 2, -5.5 % 2, 5.5 % -2) --> 2.0	-3.0	1.5	0.5	-0.5
print(3 % inf, -3 % inf, 3 % -inf, -3 % -inf, -0.0 % 5) --> 3.0	inf	-inf	-3.0	-0.0
print(nan == nan, nan ~= nan, nan < nan, nan <= nan, inf % 2 ~= inf % 2) --> false	true	false	false	true
print(2 ^ -1, 2 ^ 0.5 > 1.414, (-2) ^ 3, 0 ^ 0, 2 ^ 1024) --> 0.5	true	-8.0	1.0	inf
print(1e308 % 3, 2 ^ 53 + 1 == 2 ^ 53) --> 2.0	true
