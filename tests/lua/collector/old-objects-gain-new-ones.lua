local old, held = { list = {} }, nil
local function hold(value) held = value end
local thread = coroutine.wrap(function(value) while true do value = { coroutine.yield(value[1]) } end end)
thread({})
collectgarbage()
local total = 0
for i = 1, 2000 do
  old.field, old.list[i % 50 + 1], old[{ i }] = { i }, { i }, true
  setmetatable(old, { __index = { inherited = i } })
  hold({ i })
  if i % 7 == 0 then collectgarbage("step") end
  total = total + old.field[1] + old.list[i % 50 + 1][1] + old.inherited + held[1] + thread({ i })[1]
end
for key in pairs(old) do total = total + (type(key) == "table" and key[1] or 0) end
print(total) --> 12006000
