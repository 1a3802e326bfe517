local function hot(f, warm_a, warm_b)
  return function(a, b)
    local result
    for i = 1, 5000 do
      if i < 5000 then result = f(warm_a, warm_b) else result = f(a, b) end
    end
    return result
  end
end
local min, max, inf = math.mininteger, math.maxinteger, math.huge
local divide, modulo = hot(function(a, b) return a // b end, 7, 2), hot(function(a, b) return a % b end, 7, 2)
print(divide(-7, 2), divide(min, -1), modulo(-7, 2), modulo(7, -2), modulo(min, -1))
--> -4	-9223372036854775808	1	-1	0
print(pcall(divide, 1, 0)) --> false	main.lua:11: attempt to divide by zero
print(pcall(modulo, 1, 0)) --> false	main.lua:11: attempt to perform 'n%0'
local by_constants = hot(function(a) return a // 4 .. " " .. a % 8 .. " " .. a % -3 .. " " .. a // -1 end, 9)
print(by_constants(-9), by_constants(min)) --> -3 7 0 9	-2305843009213693952 0 -2 -9223372036854775808
local float_modulo = hot(function(a, b) return a % b end, 7.5, 2.0)
print(float_modulo(-1.0, inf), float_modulo(1e308, 3.0), float_modulo(-4.0, 2.0), float_modulo(5.5, -2.0))
--> inf	2.0	-0.0	-0.5
local shift = hot(function(a, b) return a << b end, 1, 2)
print(shift(1, 64), shift(-1, -1), shift(1, min), shift(1, 1 << 32), shift(2.0, 1))
--> 0	9223372036854775807	0	0	4
local less = hot(function(a, b) return a < b end, 1, 2.5)
print(less(max, 2 ^ 63), less(1 << 53 | 1, 2 ^ 53 + 2), less(1, 0 / 0), less(min, -2 ^ 63))
--> true	true	false	false
local not_less = hot(function(a, b) return not (a < b) end, 1.5, 2.5)
print(not_less(0 / 0, 1.0), hot(function(a) return -a end, 1.0)(0.0), hot(function(a) return a + 0 end, 1.0)(-0.0))
--> true	-0.0	0.0
local floor, absolute, least = hot(function(a) return math.floor(a) end, 1.5), hot(function(a) return math.abs(a) end, -1), hot(function(a, b) return math.min(a, b) end, 1, 2)
print(floor(-0.5), floor(1e100), floor(inf), absolute(min), absolute(-0.0), least(1.0, 1), least(1, 1.0))
--> -1	1e+100	inf	-9223372036854775808	0.0	1.0	1
