local function counter()
  local n = 0
  return function() n = n + 1 end, function() return n end
end
local bump, read = counter()
local _, other = counter()
bump(); bump()
print(read(), other()) --> 2	0

local each = {}
for i = 1, 3 do each[i] = function() return i end end
print(each[1](), each[2](), each[3]()) --> 1	2	3

local n = 0
while true do
  n = n + 1
  local copy = n * 10
  each[n] = function() copy = copy + 1; return copy end
  if n == 2 then break end
end
print(each[1](), each[1](), each[2]()) --> 11	12	21

local escaped
pcall(function()
  local kept = "survives the error"
  escaped = function() return kept end
  error()
end)
print(escaped()) --> survives the error
