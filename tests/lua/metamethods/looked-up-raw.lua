local inherited = setmetatable({}, { __index = { __add = print, __index = print, __tostring = print } })
local object = setmetatable({}, inherited)
print(object.x, tostring(object):match("^table"), pcall(function() return object + 1 end))
--> nil	table	false	main.lua:3: attempt to perform arithmetic on a table value (upvalue 'object')
print(#{ __len = function() return 5 end }) --> 0

local meta = {}
local late = setmetatable({}, meta)
print(late.x, #late, late == setmetatable({}, meta)) --> nil	0	false
meta.__index, meta.__len = { x = "added later" }, function() return 9 end
rawset(meta, "__eq", function() return true end)
print(late.x, #late, late == setmetatable({}, meta)) --> added later	9	true
meta.__index, meta.__len, meta.__eq = nil, nil, nil
print(late.x, #late, late == setmetatable({}, meta)) --> nil	0	false
