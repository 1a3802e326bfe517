-- The collector may clear a field that compiled code has taken for a constant.
local function greet() return 1 end
local class = { greet = greet }
local object = setmetatable({}, setmetatable({ __index = class }, { __mode = "v" }))
local found = 0
for i = 1, 30000 do
  if object.greet then found = found + 1 end
  if i == 20000 then
    class = nil
    collectgarbage()
  end
end
print(found, greet()) --> 20000	1

-- A value is cleared even if a finalizer then keeps it.
local kept
local function make() return setmetatable({ function() return found end }, { __gc = function(it) kept = it end }) end
local owner = make()
local cache = setmetatable({ run = owner[1] }, { __mode = "v" })
local function has_run() return cache.run ~= nil end
found = 0
for i = 1, 30000 do
  if has_run() then found = found + 1 end
  if i == 20000 then
    owner = nil
    collectgarbage()
  end
end
print(found, kept ~= nil) --> 20000	true
