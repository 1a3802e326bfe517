local function count(t)
  local n = 0
  for _ in pairs(t) do n = n + 1 end
  return n
end
for _, size in ipairs({ 3, 40, 1000 }) do
  local t, visited = {}, 0
  for i = 1, size do t[i], t["k" .. i], t[{}] = i, i, i end
  for key, value in pairs(t) do t[key] = value + 1 end
  for key in pairs(t) do
    t[key], visited = nil, visited + 1
    if visited % 500 == 1 then collectgarbage() end
  end
  print(visited, count(t))
end
--> 9	0
--> 120	0
--> 3000	0
local backwards = {}
for i = 100, 1, -1 do backwards[i] = i end
print(#backwards, count(backwards)) --> 100	100
print(next({}), pcall(next, {}, "absent")) --> nil	false	invalid key to 'next'
