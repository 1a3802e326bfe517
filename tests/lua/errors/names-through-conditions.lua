local function try(source) print(select(2, pcall(load(source, "=s")))) end
try("return (a and nil or b) + 1")
--> s:1: attempt to perform arithmetic on a nil value (global 'b')
try("return (a or true) and b.c") --> s:1: attempt to index a nil value (global 'b')
try("return ((a or true) and b) + 1")
--> s:1: attempt to perform arithmetic on a nil value (global 'b')
try("return (a or b) + 1") --> s:1: attempt to perform arithmetic on a nil value
try("return ('a\\0b')()") --> s:1: attempt to call a string value (constant 'a')
