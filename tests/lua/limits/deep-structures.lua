local list
for _ = 1, 300000 do list = { list } end
local closure
for _ = 1, 300000 do
  local previous = closure
  closure = function() return previous end
end
collectgarbage()
local length = 0
while list do list, closure, length = list[1], closure(), length + 1 end
print(length, closure) --> 300000	nil
