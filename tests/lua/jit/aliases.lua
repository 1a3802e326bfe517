local function bump(a, b, key)
  local before = a.n
  b[key] = b[key] + 1
  return a.n - before
end
local one, other, changes = { n = 0 }, { n = 0 }, 0
for i = 1, 20000 do changes = changes + bump(one, i > 15000 and one or other, "n") end
print(changes) --> 5000

local list, total = { 1 }, 0
local same = { 1 }
for i = 1, 20000 do
  total = total + list[1] + #list
  same[1], same[#same + 1] = i, i
  if i == 15000 then same = list end
end
print(total) --> 100015001
