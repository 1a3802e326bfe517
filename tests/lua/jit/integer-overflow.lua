local n, wraps = math.maxinteger - 15000, 0
for _ = 1, 20000 do
  if n + 1 < n then wraps = wraps + 1 end
  n = n + 1
end
print(n, wraps) --> -9223372036854770809	1
local product, past_32_bits = 1, 0
for i = 1, 20000 do product, past_32_bits = product * 31 + i, past_32_bits + (1 << 20) end
print(product, past_32_bits) --> -580540383471131375	20971520000
local turns = 0
for _ = math.maxinteger - 20000, math.maxinteger do turns = turns + 1 end
for _ = math.mininteger + 20000, math.mininteger, -3 do turns = turns + 1 end
print(turns) --> 26668
