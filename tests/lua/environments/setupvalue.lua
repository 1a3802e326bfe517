local chunk = load("count = (count or 0) + 1; return function() return count end")
local first, second = {}, { count = 10 }
print(debug.setupvalue(chunk, 1, first)) --> _ENV
local read = chunk()
debug.setupvalue(chunk, 1, second)
print(read(), chunk()(), first.count, count) --> 10	11	1	nil
-- A new upvalue leaves earlier closures with the old one.
debug.upvaluejoin(chunk, 1, function() return first end, 1)
print(chunk()(), read()) --> 2	11
print((debug.getupvalue(load(""), 1))) --> _ENV
