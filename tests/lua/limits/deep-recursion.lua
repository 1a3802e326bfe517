local function depth(n) if n == 0 then return 0 end return 1 + depth(n - 1) end
print(depth(150000), coroutine.wrap(depth)(150000)) --> 150000	150000
local function endless() return 1 + endless() end
for _ = 1, 2 do print(pcall(endless)) end
--> false	main.lua:3: stack overflow
--> false	main.lua:3: stack overflow
print(xpcall(endless, function(problem) return "handled: " .. problem:match("stack overflow") end))
--> false	handled: stack overflow
print(select(2, coroutine.resume(coroutine.create(endless))):match("stack overflow")) --> stack overflow
print(xpcall(endless, endless)) --> false	error in error handling
print(depth(1000)) --> 1000
