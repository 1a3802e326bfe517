local function pieces(...)
  local list = { ... }
  return function() return table.remove(list, 1) end
end
print(load(pieces("ret", "urn ", 4, "2", "", "never read"))()) --> 42
print(load(pieces("x ="))) --> nil	(load):1: unexpected symbol near <eof>
print(select(2, pcall(load, pieces({})))) --> nil	reader function must return a string
print(xpcall(load, function(e) return "handled " .. e end, function() error("late", 0) end))
--> true	nil	handled late
print(load("return 1", "=text", "b")) --> nil	attempt to load a text chunk (mode is 'b')
print(load(string.dump(pieces), "=binary", "t"))
--> nil	attempt to load a binary chunk (mode is 't')
print(load("\27Lua", "=cut")) --> nil	cut: bad binary format (truncated chunk)
assert(io.open("script.lua", "w")):write("\xEF\xBB\xBF#!/bin/lua\r\nreturn x, debug.getinfo(1).currentline"):close()
print(dofile("script.lua")) --> nil	2
print(loadfile("script.lua", "t", { x = "own", debug = debug })()) --> own	2
print(loadfile("absent.lua")) --> nil	cannot open absent.lua: No such file or directory
print(loadfile("."))
--5.5> nil	cannot read .
--5.4> nil	cannot read .: Is a directory
