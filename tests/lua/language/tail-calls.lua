local function down(n) if n == 0 then return "bottom" end return down(n - 1) end
print(down(1000000)) --> bottom
local function pass(n, ...) if n == 0 then return ... end return pass(n - 1, ...) end
print(pass(300000, "a", nil, "c")) --> a	nil	c
local callable = setmetatable({}, { __call = function(self, n) if n == 0 then return "object" end return self(n - 1) end })
print(callable(300000)) --> object
local function captured(x) return (function(f) return f() end)(function() return x end) end
print(captured("closed before the frame is reused")) --> closed before the frame is reused
