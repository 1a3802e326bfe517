local s, min, max = "lunette", math.mininteger, math.maxinteger
print(s:sub(2, -2), s:sub(min, max), #s:sub(max), s:sub(-3), #s:sub(1 << 32 | 1), s:sub(2, 1 << 32))
--> unett	lunette	0	tte	0	unette
print(s:byte(), s:byte(-1), s:byte(2, 4)) --> 108	101	117	110	101
print(select("#", s:byte(0)), select("#", s:byte(1 << 32 | 1))) --> 0	0
print(string.char(76, 117, 97), #string.char(), string.len(12.5)) --> Lua	0	4
print(pcall(string.char, 65, 1 << 32))
--> false	bad argument #2 to 'string.char' (value out of range)
print(("@AZ[`az{ é and more"):upper(), ("@AZ[`az{ É AND MORE"):lower(), ("0123456789abc"):reverse())
--> @AZ[`AZ{ é AND MORE	@az[`az{ É and more	cba9876543210
print(("ab"):rep(3, ", "), ("x"):rep(1, "--"), (""):rep(3, "-"), #("x"):rep(-1))
--> ab, ab, ab	x	--	0
print(pcall(string.rep, "ab", max)) --> false	resulting string too large
print(pcall(string.byte, ("x"):rep(2e6), 1, -1)) --> false	stack overflow (string slice too long)

local function double(n) return 2 * n end
print(load(string.dump(double), "", "b")(4), #string.dump(double, true) < #string.dump(double))
--> 8	true
print(pcall(string.dump, print))
--5.4> false	unable to dump given function
--5.5> false	bad argument #1 to 'string.dump' (Lua function expected)

print("10" + 1, "0x10" * "2", "1e1" // 3, -"2", "7" % "4", "2" ^ 2, "1" / 2)
--> 11	32	3.0	-2	3	4.0	0.5
print("x" + setmetatable({}, { __add = function(left) return left .. "!" end })) --> x!
print(pcall(getmetatable("").__mul, "x", 2)) --> false	attempt to mul a 'string' with a 'number'
print(pcall(getmetatable("").__idiv, "1", "0")) --> false	attempt to divide by zero
