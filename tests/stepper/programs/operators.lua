local Money = {}
local function one() return 1 end
for _, event in ipairs { "add", "band", "concat", "unm", "len", "eq", "lt", "call" } do
  Money["__" .. event] = one
end
local a, b, plain = setmetatable({}, Money), setmetatable({}, Money), {}
local _ = a + 1
_ = 2 + a
_ = plain & a
_ = "x" .. a
_ = -a, #a, a(5)
_ = a == b, a == a, a == 1, a == "a", a > b
_ = "10" + 1
pcall(function() return a * plain end)
