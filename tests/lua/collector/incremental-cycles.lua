-- In incremental mode, a finalizer is the sign that a whole cycle has ended.
collectgarbage("incremental")
local weak = setmetatable({ {} }, { __mode = "v" })
local old = weak[1]
collectgarbage()
old = nil
local has_ended = false
setmetatable({}, { __gc = function() has_ended = true end })
repeat local _ = {} until has_ended
print(weak[1], old) --> nil	nil
