local a, b = {}, {}
setmetatable(a, { __index = b })
setmetatable(b, { __index = a })
pcall(function() return a.x end)
local log = setmetatable({}, { __newindex = function(t, k, v) t[k] = v end })
pcall(function() log.x = 1 end)
local fib = setmetatable({ 1, 1 }, { __index = function(t, n) return t[n - 1] + t[n - 2] end })
local _ = fib[4]
local t = setmetatable({}, { __index = function(t, k) return t[k] end })
print(t.x)
