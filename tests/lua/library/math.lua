print(math.floor(-0.5), math.ceil(0.5), math.floor(1e100), math.floor("3.5"), math.abs(math.mininteger), math.abs("-3"))
--> -1	1	1e+100	3	-9223372036854775808	3.0
print(math.fmod(-7, 2), math.fmod(7, -2.5), math.fmod(math.mininteger, -1), pcall(math.fmod, 1, 0))
--> -1	2.0	0	false	bad argument #2 to 'math.fmod' (zero)
print(math.modf(-3.25), math.modf(1 / 0)) --> -3	inf	0.0
print(math.max(1, 2.5, 2), math.min(1, 1.0), math.max("a", "b"), pcall(math.max))
--> 2.5	1	b	false	bad argument #1 to 'math.max' (value expected)
print(math.tointeger(3.0), math.tointeger(2 ^ 63), math.type(1), math.type(1.0), math.type("1"), math.ult(1, -1))
--> 3	nil	integer	float	nil	true
print(math.ldexp(1, -1074), math.ldexp(3, -1075), math.ldexp(0.5, 1024), math.ldexp(1, 5000), math.frexp(5e-324))
--5.4> 4.9406564584125e-324	9.8813129168249e-324	8.9884656743116e+307	inf	0.5	-1073
--5.5> 4.94065645841247e-324	9.88131291682493e-324	8.98846567431158e+307	inf	0.5	-1073
print(math.log(8, 2), math.log(1000, 10), math.log(81, 3), math.log(1), math.log(0), math.exp(0), math.sqrt(16))
--> 3.0	3.0	4.0	0.0	-inf	1.0	4.0
print(math.deg(math.pi), math.rad(180), math.atan(1, -1), math.sin(0), math.cos(0))
--5.4> 180.0	3.1415926535898	2.3561944901923	0.0	1.0
--5.5> 180.0	3.1415926535897931	2.3561944901923448	0.0	1.0

-- Each of these is a digit off in a C library that rounds less well.
print(("%a %a %a %a %a"):format(math.exp(1), math.log(3), 1.05 ^ 10, 5 ^ (1 / 3), (-1.05) ^ 29))
--> 0x1.5bf0a8b145769p+1 0x1.193ea7aad030bp+0 0x1.a0ff3cfea3a53p+0 0x1.b5c0fbcfec4d3p+0 -0x1.076ec3fe042fbp+2
local function exp_and_log(x, y) return math.exp(x), math.log(y) end
for _ = 1, 20000 do
  local exp, log = exp_and_log(1.0, 3.0)
  assert(exp == 0x1.5bf0a8b145769p+1 and log == 0x1.193ea7aad030bp+0)
end
for exponent = -22, 22 do assert(10 ^ exponent == tonumber("1e" .. exponent)) end

print(math.pow and math.pow(2, 10), math.log10 and math.log10(100), math.cosh and math.cosh(0))
--5.4> 1024.0	2.0	1.0
--5.5> nil	nil	nil

print(math.randomseed(42)) --> 42	0
print(math.random(0), math.random(1000), math.random(-5, 5), math.random(math.mininteger, math.maxinteger), math.random())
--5.4> -1276290044721465627	50	0	2164128405858571189	0.0096006865506838
--5.5> -1276290044721465627	50	0	2164128405858571189	0.0096006865506838013
local first, second = math.randomseed()
local drawn = math.random(0)
math.randomseed(first, second)
print(math.random(0) == drawn, pcall(math.random, 2, 1))
--> true	false	bad argument #1 to 'math.random' (interval is empty)
