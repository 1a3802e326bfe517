local function sum(n, base) if n == 0 then return base end return n + sum(n - 1, base) end
for _ = 1, 500 do sum(50, 0) end
print(sum(150000, 0), sum(20000, 0.5), pcall(sum, 20000, nil))
--> 11250075000	200010000.5	false	main.lua:1: attempt to perform arithmetic on a nil value
print(pcall(sum, -1, 0)) --> false	main.lua:1: stack overflow
local is_odd
local function is_even(n) if n == 0 then return true end return is_odd(n - 1) end
function is_odd(n) if n == 0 then return false end return is_even(n - 1) end
print(is_even(1000001)) --> false
local function dive(n) if n == 0 then return coroutine.yield("bottom") end return dive(n - 1) + 1 end
local step = coroutine.wrap(dive)
print(step(30000), step(0.5)) --> bottom	30000.5
