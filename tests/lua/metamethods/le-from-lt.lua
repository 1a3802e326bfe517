-- lua: 5.5
local x = setmetatable({}, { __lt = function() return true end })
print(pcall(function() return x <= x end)) --> false	main.lua:3: attempt to compare two table values
