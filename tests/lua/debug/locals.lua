local function list(...)
  local found = {}
  for index = 1, math.huge do
    local name, value = debug.getlocal(2, index)
    if not name then break end
    if name:match("^%a") then found[#found + 1] = name .. "=" .. tostring(value) end
  end
  print(table.concat(found, " "))
end
local function sample(a, b)
  local c = a + 1
  do local gone = 0 end
  for i = 5, 5 do list() end
  print(debug.setlocal(1, 3, "changed"), c, debug.setlocal(1, 100, 0))
end
sample(1)
--> a=1 b=nil c=2 i=5
--> c	changed	nil
print(debug.getlocal(sample, 1), debug.getlocal(sample, 2), debug.getlocal(sample, 3)) --> a	b	nil
local function extra(...)
  print(debug.getlocal(1, -2))
  debug.setlocal(1, -1, "set")
  print(debug.getlocal(1, -3), ...)
end
extra("x", "y")
--> (vararg)	y
--> nil	set	y
print(pcall(debug.getlocal, 50, 1)) --> false	bad argument #1 to 'debug.getlocal' (level out of range)
