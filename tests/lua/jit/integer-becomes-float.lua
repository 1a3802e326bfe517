local total = 0
for i = 1, 20000 do total = total + (i == 15000 and 0.5 or 1) end
print(total) --> 19999.5
local function double(x) return x + x end
local integers = 0
for i = 1, 20000 do
  if math.type(double(i % 5000 == 0 and i + 0.0 or i)) == "integer" then integers = integers + 1 end
end
print(integers) --> 19996
local a, b = 1, 2.0
for _ = 1, 20001 do a, b = b, a end
print(a, b) --> 2.0	1
