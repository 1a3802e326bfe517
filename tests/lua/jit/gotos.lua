local total = 0
for i = 1, 20000 do
  for j = 1, 4 do
    if (i + j) % 7 == 0 then goto next_row end
    if j == 2 then goto next_cell end
    total = total + j
    ::next_cell::
  end
  total = total + 100
  ::next_row::
end
print(total) --> 942918

-- A loop with two entries, which no structured loop can express.
local function bounce(n, start_odd)
  local sum = 0
  if start_odd then goto odd end
  ::even::
  sum, n = sum + 2, n - 1
  if n % 5 == 0 then goto even end
  ::odd::
  sum, n = sum + 1, n - 1
  if n % 3 == 1 then goto odd end
  if n > 0 then goto even end
  return sum
end
print(bounce(20000, false), bounce(20001, true)) --> 28000	28001
