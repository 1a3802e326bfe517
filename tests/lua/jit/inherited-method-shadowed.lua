local Base = { value = function() return 1 end }
local Middle = setmetatable({}, { __index = Base })
local Leaf = setmetatable({}, { __index = Middle })
local object, total = setmetatable({}, { __index = Leaf }), 0
for i = 1, 50000 do
  total = total + object:value()
  if i == 10000 then Middle.value = function() return 10 end end
  if i == 20000 then rawset(Leaf, "value", function() return 100 end) end
  if i == 30000 then Leaf.value, Middle.value = nil, nil end
  if i == 40000 then getmetatable(Middle).__index = { value = function() return 1000 end } end
end
print(total) --> 11120000
