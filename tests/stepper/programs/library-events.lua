local point = setmetatable({}, { __tostring = function() return "(1, 2)" end, __metatable = "locked" })
local named = setmetatable({}, { __name = "Named", __pairs = function() return next, {} end })
print(point, getmetatable(point))
local _ = tostring(named), pairs(named)
do
  local file <close> = setmetatable({}, { __close = function() end })
end
local cache = setmetatable({}, { __mode = "v" })
cache[1] = setmetatable({}, { __gc = function() end })
collectgarbage()
