print(setmetatable({}, { __tostring = function() return "custom" end })) --> custom
print(pcall(tostring, setmetatable({}, { __tostring = function() return {} end })))
--> false	'__tostring' must return a string
print((tostring(setmetatable({}, { __name = "Point" })):gsub("0x%x+", "address"))) --> Point: address
print(("%8s"):format(setmetatable({}, { __tostring = function() return "padded" end }))) -->   padded
for key, value in pairs(setmetatable({}, { __pairs = function() return next, { only = 1 } end })) do print(key, value) end
--> only	1
local locked = setmetatable({}, { __metatable = false })
print(getmetatable(locked), type(debug.getmetatable(locked))) --> false	table
print(pcall(setmetatable, locked, nil)) --> false	cannot change a protected metatable
