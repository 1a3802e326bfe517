rate = 1
function price() return rate end
local total = 0
for i = 1, 50000 do
  total = total + price()
  if i == 10000 then _G["ra" .. "te"] = 2 end
  if i == 20000 then for n = 1, 500 do _G["filler" .. n] = n end end
  if i == 25000 then load("function price() return rate * 10 end")() end
  if i == 30000 then rate = nil; setmetatable(_G, { __index = { rate = 3 } }) end
  if i == 40000 then debug.setupvalue(price, 1, { rate = 0.25 }) end
end
print(total) --> 465000.0

local chunk = load("local _ENV = ...; local sum = 0; for _ = 1, 10000 do sum = sum + x end; return sum")
print(chunk({ x = 1 }), chunk({ y = 0, x = 2 }), chunk(setmetatable({}, { __index = { x = 3 } })))
--> 10000	20000	30000
