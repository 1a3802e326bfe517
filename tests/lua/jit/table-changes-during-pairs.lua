local t = {}
for i = 1, 10000 do t[i], t["k" .. i] = i, i end
local visited, total = 0, 0
for key, value in pairs(t) do
  visited, total = visited + 1, total + value
  t[key] = value % 2 == 0 and value + 0.5 or nil
  if visited == 15000 then collectgarbage() end
end
for _, value in next, t do total = total + value end
print(visited, total) --> 20000	150025000.0
