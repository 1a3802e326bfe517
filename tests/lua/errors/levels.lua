local function fail(level) error("here", level) end
local function caller(level)
  fail(level)
end
print(pcall(caller, 0)) --> false	here
print(pcall(caller, 1)) --> false	main.lua:1: here
print(pcall(caller, 2)) --> false	main.lua:3: here
print(pcall(caller, 3)) --> false	here
print(pcall(caller, 50)) --> false	here
print(pcall(function() return fail(2) end)) --> false	here

local strict = setmetatable({}, {
  __index = function(_, key) error("no field " .. key, 2) end,
  __newindex = function(_, key) error("cannot set " .. key, 2) end,
  __add = function() error("cannot add", 2) end,
})
print(pcall(function() return strict.x end)) --> false	main.lua:17: no field x
print(pcall(function() strict.y = 1 end)) --> false	main.lua:18: cannot set y
print(pcall(function() return 1 + strict end)) --> false	main.lua:19: cannot add
