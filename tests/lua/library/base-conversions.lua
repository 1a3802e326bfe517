print(tonumber("z", 36), tonumber(" -ff ", 16), tonumber("+101", 2)) --> 35	-255	5
print(tonumber("8", 8), tonumber("1 1", 2), tonumber("-", 10), tonumber("", 10))
--> nil	nil	nil	nil
print(tonumber("10000000000000001", 16)) --> 1
print(tonumber(" 0x10 "), tonumber("1e1"), tonumber("1\0"), tonumber({})) --> 16	10.0	nil	nil
print(pcall(tonumber, 10, 10))
--> false	bad argument #1 to 'tonumber' (string expected, got number)
print(tostring(nil), tostring(false), tostring(-0.0)) --> nil	false	-0.0
print(tostring(setmetatable({}, { __tostring = function() return 12 end }))) --> 12
print(pcall(tostring, setmetatable({}, { __tostring = function() return {} end })))
--> false	'__tostring' must return a string
local named, other = setmetatable({}, { __name = "Point" }), {}
print(tostring(named) == ("Point: %p"):format(named), tostring(other) == tostring({}))
--> true	false
local before = tostring(other)
collectgarbage()
print(tostring(other) == before) --> true
