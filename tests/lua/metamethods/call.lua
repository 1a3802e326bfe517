local callable = setmetatable({}, { __call = function(self, ...) return type(self), select("#", ...), ... end })
print(callable()) --> table	0
print(callable(1, nil)) --> table	2	1	nil
print(pcall(callable, "through pcall")) --> true	table	1	through pcall
local outer = setmetatable({}, { __call = callable })
print(select(2, outer("x")) == 2, select(3, outer("x")) == outer) --> true	true
print(setmetatable({}, { __call = type })()) --> table
print(pcall(setmetatable({}, { __call = 1 }))) --> false	attempt to call a number value
print((setmetatable({}, { __add = callable }) + 1)) --> table
