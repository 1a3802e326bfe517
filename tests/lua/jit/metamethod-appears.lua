local meta = {}
local a, b = setmetatable({ 1 }, meta), setmetatable({}, meta)
local found, length, equal, trapped = 0, 0, 0, 0
for i = 1, 20000 do
  found = found + (a.absent or 0) + (a[2] or 0)
  length = length + #a
  if a == b then equal = equal + 1 end
  b.slot = i
  b.slot = nil
  if i == 15000 then
    meta.__index = function() return 1 end
    meta.__len = function() return 2 end
    meta.__eq = function() return true end
    meta.__newindex = function() trapped = trapped + 1 end
  end
end
print(found, length, equal, trapped) --> 10000	25000	5000	10000
