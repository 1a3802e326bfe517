local a, b = {}, {}
setmetatable(a, { __index = b, __newindex = b })
setmetatable(b, { __index = a, __newindex = a })
print(pcall(function() return a.x end)) --> false	main.lua:4: '__index' chain too long; possible loop
print(pcall(function() a.x = 1 end)) --> false	main.lua:5: '__newindex' chain too long; possible loop

local recursive = setmetatable({}, { __index = function(t, key) return t[key] end })
local ok, problem = pcall(function() return recursive.x end)
print(ok, problem:match("stack overflow")) --> false	stack overflow

local chain = { x = "a long chain is not a cycle" }
for _ = 1, 1000 do chain = setmetatable({}, { __index = chain }) end
print(chain.x) --> a long chain is not a cycle
