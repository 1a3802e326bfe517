local function last(f, usual, ...)
  for _ = 1, 5000 do f(table.unpack(usual)) end
  return select(2, pcall(f, ...))
end
local function byte(s, i) return select("#", s:byte(i)), (s:byte(i)) end
print(last(byte, { "abc", 1 }, "abc", 4)) --> 0	nil
print(last(byte, { "abc", 1 }, "abc", -1)) --> 1	99
print(last(byte, { "abc", 1 }, "abc", (1 << 32) + 1)) --> 0	nil
print(last(function(s, i, j) return (s:sub(i, j)) end, { "abc", 1, 1 }, "abc", math.mininteger, math.maxinteger))
--> abc
print(last(function(n) return (string.char(n)) end, { 65 }, 256))
--> main.lua:11: bad argument #1 to 'char' (value out of range)
print(last(function(x) return (math.sqrt(x)) end, { 2.0 }, "16")) --> 4.0
print(last(function(x) return (math.floor(x)) end, { 2.5 }, nil))
--> main.lua:14: bad argument #1 to 'floor' (number expected, got nil)
print(last(function(n, ...) return (select(n, ...)) end, { 1, "a" }, -1, "a", "b")) --> b
print(last(function(t) setmetatable(t, {}) end, { {} }, setmetatable({}, { __metatable = 1 })))
--> main.lua:17: cannot change a protected metatable
print(last(function(t) table.insert(t, 1) end, { {} }, setmetatable({}, { __newindex = function() error("trapped", 0) end })))
--> trapped
print(last(function(t) for _, v in ipairs(t) do return v end end, { { 1 } }, setmetatable({}, { __index = { "inherited" } })))
--> inherited
print(last(function(t) for k in pairs(t) do return k end end, { { 1 } }, setmetatable({}, { __pairs = function() return next, { own = 1 } end })))
--> own
