x = "global"
print(load("return x")(), load("return x", "=s", "t", { x = "given" })()) --> global	given
print(pcall(load("return x", "=s", "t", nil)))
--> false	s:1: attempt to index a nil value (upvalue '_ENV')
print(load("return _ENV", "=s", "t", 42)(), load("return len", "=s", "t", "")() == string.len)
--> 42	true
print(load("return 1", "=s", "b")) --> nil	attempt to load a text chunk (mode is 'b')
local inner = load("return load('return x')()", "=s", "t", { load = load, x = "given" })
print(inner()) --> global
local pieces = { "ret", "urn 1", "0 + 1", "", "ignored" }
print(load(function() return table.remove(pieces, 1) end)()) --> 11
print((select(2, load(function() return {} end)):match("reader[^\n]*")))
--> reader function must return a string
print(load(function() error(false) end) == nil) --> true
assert(io.open("settings.lua", "w")):write("width = 80; return ..."):close()
local settings = {}
print(loadfile("settings.lua", "t", settings)("argument"), settings.width, width) --> argument	80	nil
print(loadfile("absent.lua")) --> nil	cannot open absent.lua: No such file or directory
