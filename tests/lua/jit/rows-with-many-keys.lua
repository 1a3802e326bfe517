-- Tables that are given the same computed keys come to share a shape, one more key each time.
local names = {}
for i = 1, 60 do names[i] = "field" .. i end
local total, in_order = 0, true
for row_number = 1, 300 do
  local row = {}
  for i, name in ipairs(names) do row[name] = i * row_number end
  row.field20 = nil
  local count = 0
  for _, value in pairs(row) do count, total = count + 1, total + value end
  in_order = in_order and count == 59 and row.field48 == 48 * row_number
end
print(total, in_order) --> 81721500	true
