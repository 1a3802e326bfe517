x = "global"
do
  local x = x .. " shadowed"
  print(x)
end --> global shadowed
print(x) --> global
local function recursive(n) return n == 0 and "found itself" or recursive(n - 1) end
local plain = function() return plain end
print(recursive(2), plain()) --> found itself	nil
local n = 0
repeat
  local done = n == 2
  n = n + 1
until done
print(n) --> 3
for _ = 1, 2 do
  local fresh
  print(fresh)
  fresh = 1
end
--> nil
--> nil
