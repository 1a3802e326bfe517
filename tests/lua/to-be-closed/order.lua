local function noisy(name) return setmetatable({}, { __close = function() print("close " .. name) end }) end
do
  local a <close> = noisy("a")
  local none <close> = nil
  local no <close> = false
  local b <close> = noisy("b")
  print("body")
end
--> body
--> close b
--> close a
for i = 1, 3 do
  local c <close> = noisy("turn " .. i)
  if i == 1 then goto continue end
  if i == 2 then break end
  ::continue::
end
--> close turn 1
--> close turn 2
local function results(...)
  local d <close> = noisy("after the call")
  return (function(...) print("not a tail call"); return ... end)(...)
end
print(results(1, nil, 3))
--> not a tail call
--> close after the call
--> 1	nil	3
