local function first() return "a constant that is too long for Lua to intern it" end
local function second() return "a constant that is too long for Lua to intern it" end
print(("%p"):format(first()) == ("%p"):format(second())) --> true
