-- A walk goes on rightly while the same list is emptied from its start.
local function filled(fields)
  local t = {}
  for i = 1, 5000 do t[i] = i end
  for i = 1, fields do t["field" .. i] = i end
  return t
end

for _, fields in ipairs { 0, 3, 100 } do
  local t, count, sum = filled(fields), 0, 0
  for key, value in pairs(t) do
    count, sum = count + 1, sum + value
    t[key] = nil
    next(t)
  end
  print(count, sum, next(t))
end
--> 5000	12502500	nil
--> 5003	12502506	nil
--> 5100	12507550	nil

-- So does one that stands on a field which was cleared and collected.
local t, key, count = filled(100), nil, 0
repeat
  key = next(t, key)
  count = count + 1
  t[key] = nil
until type(key) == "string"
collectgarbage()
for _ = 1, 100 do next(t) end
for _ in next, t, key do count = count + 1 end
print(count) --> 5100

-- Items that come back are found.
t = filled(0)
for _ = 1, 4000 do t[next(t)] = nil end
for i = 1, 4000 do t[i] = i end
count = 0
for _ in pairs(t) do count = count + 1 end
print(count, #t, t[1], t[5000]) --> 5000	5000	1	5000

-- A walk misses nothing when an item was a field before the list reached it.
t, count = { name = true }, 0
for i = 1, 8 do t["field" .. i] = true end
t[3000] = true
for i = 1, 5000 do t[i] = true end
key = next(t)
while key do
  count, t[key] = count + 1, nil
  next(t)
  key = next(t, key)
end
print(count) --> 5009
