local base = { inherited = "base", hidden = "base" }
local middle = setmetatable({ hidden = false }, { __index = base })
local object = setmetatable({}, { __index = middle })
print(object.inherited, object.hidden, object.absent, rawget(object, "inherited"))
--> base	false	nil	nil
setmetatable(base, { __index = function(t, key) return t == base and key, "dropped" end })
print(object.computed, object[1], object[nil]) --> computed	1	nil
local list = setmetatable({ 1, nil, 3 }, { __index = function() return "hole" end })
print(list[1], list[2], list[4]) --> 1	hole	hole
print(setmetatable({}, { __index = "text" }).len == string.len) --> true
