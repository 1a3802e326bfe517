-- lua: 5.5
local target = function(...) return select("#", ...) end
for _ = 1, 15 do target = setmetatable({}, { __call = target }) end
print(target()) --> 15
print(pcall(setmetatable({}, { __call = target }))) --> false	'__call' chain too long
