local size <const> = 4
local name <const>, list <const> = "n", {}
list[1] = size * 2
print(size, name, list[1], (function() return size + 1 end)()) --> 4	n	8	5
print(load("local a <const> = 1; a = 2"))
--> nil	[string "local a <const> = 1; a = 2"]:1: attempt to assign to const variable 'a'
print(load("local a <const> = {}; return function() a = 2 end"))
--> nil	[string "local a <const> = {}; return function() a = 2..."]:1: attempt to assign to const variable 'a'
print(load("local a <close> = nil; a = 2"))
--> nil	[string "local a <close> = nil; a = 2"]:1: attempt to assign to const variable 'a'
print(load("local f <const> = 1; function f() end"))
--> nil	[string "local f <const> = 1; function f() end"]:1: attempt to assign to const variable 'f'
print(load("local a <fixed> = 1")) --> nil	[string "local a <fixed> = 1"]:1: unknown attribute 'fixed'
