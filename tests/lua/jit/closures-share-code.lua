local function adder(n) return function(x) return x + n end end
local adders, total = { adder(1), adder(100), adder(0.5) }, 0
for i = 1, 30000 do total = adders[i < 20000 and 1 or i % 3 + 1](total) end
print(total) --> 358300.0
local kept = {}
for i = 1, 20000 do
  local own = i
  local function get() return own end
  own = own * 2
  if i % 10000 == 0 then kept[#kept + 1] = get end
end
print(kept[1](), kept[2]()) --> 20000	40000
