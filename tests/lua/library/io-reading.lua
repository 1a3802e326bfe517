local file = assert(io.tmpfile())
file:write("first\nsecond\n 12 -0x1p4 .5e1x 1e+\n", ("long"):rep(5000), "\nend"):seek("set")
print(file:read()) --> first
print(file:read(3, "L") == "sec", file:read(0) == "") --> true	true
print(file:read("n", "*n", "n", 1)) --> 12	-16.0	5.0	x
print(file:read("n", "l")) --> nil
print(file:read("l") == "", #file:read("l"), file:seek()) --> true	20000	20035
print(file:read(100), file:read(0), file:read("l"), file:read("a") == "") --> end	nil	nil	true
print(file:seek("end", -2), file:read("a"), file:seek("set", -1))
--> 20036	nd	nil	Invalid argument	22
print(pcall(file.read, file, "x")) --> false	bad argument #2 to '?' (invalid format)
print(pcall(file.read, file, -1))
--5.5> false	resulting string too large
--5.4> false	not enough memory
print(io.type(file), file:close(), io.type(file), io.type(1), file)
--> file	true	closed file	nil	file (closed)
print(pcall(file.read, file)) --> false	attempt to use a closed file
