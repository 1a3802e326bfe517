local function overflows(f) return (select(2, pcall(f)):match("stack overflow")) end
local function substitute() return (("x"):gsub(".", substitute)) end
local function sort() table.sort({ 1, 2 }, sort) end
local function nest() return coroutine.wrap(nest)() end
local function protect() error(select(2, pcall(protect)), 0) end
local function describe() return tostring(setmetatable({}, { __tostring = describe })) end
print(overflows(substitute), overflows(sort), overflows(nest), overflows(protect), overflows(describe))
--> stack overflow	stack overflow	stack overflow	stack overflow	stack overflow
print(pcall(table.unpack, {}, 1, 1e7)) --> false	too many results to unpack
print(pcall(string.rep, "abc", math.maxinteger)) --> false	resulting string too large
