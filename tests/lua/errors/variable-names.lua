local function try(source) print(select(2, pcall(load(source, "=s")))) end
try("missing()") --> s:1: attempt to call a nil value (global 'missing')
try("return missing.field") --> s:1: attempt to index a nil value (global 'missing')
try("local a; a.b = 1") --> s:1: attempt to index a nil value (local 'a')
try("local a = {}; return a.b.c") --> s:1: attempt to index a nil value (field 'b')
try("local a = {}; a:method()") --> s:1: attempt to call a nil value (method 'method')
try("local a = {b = {}}; a.b.c()") --> s:1: attempt to call a nil value (field 'c')
try("local a; return (function() return a.b end)()") --> s:1: attempt to index a nil value (upvalue 'a')
try("local a = {}; return a[1].b") --> s:1: attempt to index a nil value (field 'integer index')
try("local a, k = {}, 'key'; return a[k].b") --> s:1: attempt to index a nil value (field '?')
try("local a = {}; return a['two words'] + 1")
--> s:1: attempt to perform arithmetic on a nil value (field 'two words')
try("local a, b = 1, {}; return a + b")
--> s:1: attempt to perform arithmetic on a table value (local 'b')
try("local a = {}; return 'x' .. a .. 'y'") --> s:1: attempt to concatenate a table value (local 'a')
try("return #missing") --> s:1: attempt to get length of a nil value (global 'missing')
try("local a = true; return -a") --> s:1: attempt to perform arithmetic on a boolean value (local 'a')
try("local a = 1.5; return a | 1") --> s:1: number (local 'a') has no integer representation
try("return ('text')()") --> s:1: attempt to call a string value (constant 'text')
try("return (missing or other).x") --> s:1: attempt to index a nil value
try("return (function() end)().x") --> s:1: attempt to index a nil value
try("local _ENV = {}; return missing.x") --> s:1: attempt to index a nil value (global 'missing')
try("local _ENV = nil; return x") --> s:1: attempt to index a nil value (local '_ENV')
