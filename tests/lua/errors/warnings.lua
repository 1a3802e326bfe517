warn("off at first")
warn("@on")
warn("in ", "three ", "pieces") --!> Lua warning: in three pieces
warn("@unknown")
setmetatable({}, { __gc = function() error("from a finalizer", 0) end })
collectgarbage() --!> Lua warning: error in __gc (from a finalizer)
warn("@off")
warn("off again")
print(pcall(warn, {})) --> false	bad argument #1 to 'warn' (string expected, got table)
