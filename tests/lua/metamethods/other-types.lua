debug.setmetatable(0, { __index = math, __call = function(a, b) return a * b end, __len = math.abs })
print((2.5):floor(), (3)(4), #-7) --> 2	12	7
debug.setmetatable(nil, { __index = function() return "safe" end, __concat = function() return "joined" end })
print(missing.field, missing .. "x") --> safe	joined
debug.setmetatable(print, { __mul = function(f, g) return function(x) return f(g(x)) end end })
print((tostring * math.abs)(-1)) --> 1
debug.setmetatable(true, { __lt = function(a, b) return b and not a end })
print(false < true, true < false) --> true	false
debug.setmetatable(nil, nil)
print(pcall(function() return missing.field end))
--> false	main.lua:10: attempt to index a nil value (global 'missing')
