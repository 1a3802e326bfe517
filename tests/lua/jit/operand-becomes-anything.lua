local object = setmetatable({}, { __mul = function() return 1000000 end })
local function sum(values)
  local total = 0
  for i = 1, #values do total = total + values[i] * 2 end
  return total
end
local values = {}
for i = 1, 20000 do values[i] = i end
print(sum(values)) --> 400020000
for _, odd in ipairs({ 0.25, "7", object, true }) do
  values[19000] = odd
  print(pcall(sum, values))
end
--> true	399982000.5
--> true	399982014
--> true	400982000
--> false	main.lua:4: attempt to perform arithmetic on a boolean value (field '?')
