local function norm(p) return p.x + (p.y or 0) end
local makers = {
  function() return { x = 1, y = 2 } end,
  function() return { y = 20, x = 10 } end,
  function() return { x = 100 } end,
  function() return { z = 0, x = 0.5, y = 0.25, 1, 2 } end,
  function() local p = { x = 0, y = 5 }; p.y = nil; p.x = 1000; return p end,
  function() return setmetatable({}, { __index = { x = 3, y = 4 } }) end,
}
local total = 0
for i = 1, 30000 do total = total + norm(makers[i % (i // 5000 % #makers + 1) + 1]()) end
print(total) --> 2571397.25

local record = { count = 0 }
for i = 1, 30000 do
  record.count = record.count + 1
  if i > 10000 and i % 10 == 0 then record["field" .. i] = i end
  if i == 20000 then for key in pairs(record) do record[key] = key == "count" and 0.5 or nil end end
end
print(record.count) --> 10000.5
