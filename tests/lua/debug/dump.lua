local outside = 5
local function sample(a, ...)
  if not a then error("no argument") end
  return a * 2.5, "text", math.maxinteger, (function(...) return select("#", ...) end)(...)
end
local binary = string.dump(sample)
print(binary:sub(2, 4), binary:byte(5), load(binary)(2, nil, nil))
--5.5> Lua	85	5.0	text	9223372036854775807	2
--5.4> Lua	84	5.0	text	9223372036854775807	2
print(pcall(load(binary))) --> false	main.lua:3: no argument
print(pcall(load(string.dump(function(t) return t.x end, true))))
--5.5> false	?:?: attempt to index a nil value
--5.4> false	?:-1: attempt to index a nil value
print(load(string.dump(function() return outside end))() == _G) --> true
print(load(binary, "=b", "t")) --> nil	attempt to load a binary chunk (mode is 't')
print(load(binary:sub(1, -5), "=b")) --> nil	b: bad binary format (truncated chunk)
print(pcall(string.dump, print))
--5.5> false	bad argument #1 to 'string.dump' (Lua function expected)
--5.4> false	unable to dump given function
