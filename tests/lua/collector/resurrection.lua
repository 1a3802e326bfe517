local values, keys = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })
local saved
local function drop()
  local object = setmetatable({ part = { "intact" } }, { __gc = function(self)
    print(values[1], keys[self])
    saved = self
  end })
  values[1], keys[object] = object, "key still there"
end
drop()
collectgarbage() --> nil	key still there
print(saved.part[1]) --> intact
saved = nil
collectgarbage()
print(next(keys)) --> nil

local runs = 0
local again = {}
function again.__gc(self)
  runs = runs + 1
  if runs < 3 then setmetatable(self, again) end
end
(function() setmetatable({}, again) end)()
for _ = 1, 5 do collectgarbage() end
print(runs) --> 3
