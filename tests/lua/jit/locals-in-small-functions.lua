local function peek()
  print(debug.getlocal(2, 1))
  print(debug.getlocal(2, 2))
  print(debug.getlocal(3, 1))
  debug.setlocal(2, 2, 1000000)
  debug.setlocal(3, 1, 0.5)
end
local function scale(n)
  local half = n / 2
  if n == 15000 then peek() end
  return half
end
local function run()
  local count, total = 0, 0
  for i = 1, 20000 do
    total = total + scale(i)
    count = count + 1
  end
  return count, total
end
print(run())
--> n	15000
--> half	7500.0
--> count	14999
--> 5001.5	100997500.0
