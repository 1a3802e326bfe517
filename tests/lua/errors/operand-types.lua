local function try(source) print(select(2, pcall(load(source, "=s")))) end
try("return 1 < 'x'") --> s:1: attempt to compare number with string
try("return {} <= {}") --> s:1: attempt to compare two table values
try("return nil > 1") --> s:1: attempt to compare number with nil
try("return print >= true") --> s:1: attempt to compare boolean with function
try("return {} .. nil") --> s:1: attempt to concatenate a table value
try("return 1 & {}") --> s:1: attempt to perform bitwise operation on a table value
try("return #5") --> s:1: attempt to get length of a number value
try("return io.stdout + 1") --> s:1: attempt to perform arithmetic on a FILE* value (field 'stdout')
try("return setmetatable({}, {__name = 'Point'}) < 1") --> s:1: attempt to compare Point with number
try("return setmetatable({}, {__add = 5}) + 1")
--> s:1: attempt to call a number value (metamethod 'add')
try("return setmetatable({}, {__index = 5}).x") --> s:1: attempt to index a number value
try("('text').x = 1") --> s:1: attempt to index a string value (constant 'text')
