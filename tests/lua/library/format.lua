local function show(...) print("[" .. string.format(...) .. "]") end
show("%5d|%-5d|%05d|%+d|% d|%.3d|%.0d|%i", 42, 42, -42, 42, 42, 7, 0, 3.0)
--> [   42|42   |-0042|+42| 42|007||3]
show("%x|%#X|%#o|%u|%c|%%|%d", -1, 255, 8, -1, 65, math.mininteger)
--> [ffffffffffffffff|0XFF|010|18446744073709551615|A|%|-9223372036854775808]
show("%.2f|%.0f|%.0f|%#.0f|%08.3f|%.2f|%f", 2.675, 0.5, 1.5, 3, -3.14159, 1e-30, 1e15)
--> [2.67|0|2|3.|-003.142|0.00|1000000000000000.000000]
show("%e|%g|%g|%G|%#g|%a|%010.1A|%05f", 12345.678, 1e5, 1e6, 1e-10, 1.5, 0.5, 255, math.huge)
--> [1.234568e+04|100000|1e+06|1E-10|1.50000|0x1p-1|0X002.0P+7|  inf]
show("%s|%5s|%-5s|%.2s|%s|%10p", nil, true, 1.0, "abc", 1 << 53, 0)
--> [nil| true|1.0  |ab|9007199254740992|    (null)]
show("%s|%6s", setmetatable({}, { __tostring = function() return ("%d"):format(1) end }), "next")
--> [1|  next]
show("%q|%q|%q|%q|%q", 'a"\\\r\0001', 0.1, math.mininteger, -math.huge, 0 / 0)
--> ["a\"\\\13\0001"|0x1.999999999999ap-4|0x8000000000000000|-1e9999|(0/0)]
local bytes = ("\0001\n\200"):rep(1e4)
print(load("return " .. ("%q"):format(bytes))() == bytes) --> true

print(pcall(string.format, "%d", 1.5))
--> false	bad argument #2 to 'string.format' (number has no integer representation)
print(pcall(string.format, "%d %d", 1)) --> false	bad argument #3 to 'string.format' (no value)
print(pcall(string.format, "%y", 1)) --> false	invalid conversion '%y' to 'format'
print(pcall(string.format, "%100d", 1)) --> false	invalid conversion specification: '%100d'
print(pcall(string.format, "%05s", "a")) --> false	invalid conversion specification: '%05s'
print(pcall(string.format, "%5s", "a\0"))
--> false	bad argument #2 to 'string.format' (string contains zeros)
print(pcall(string.format, "%5q", 1)) --> false	specifier '%q' cannot have modifiers
print(pcall(string.format, "%q", {}))
--> false	bad argument #2 to 'string.format' (value has no literal form)

print(("%q"):format('a"b\\c\0001\r\tend')) --> "a\"b\\c\0001\13\9end"
print(("%40s|%-20d|%030d"):format("x", 1, 2):gsub("  +", function(run) return #run end))
--> 39x|119|000000000000000000000000000002	2
