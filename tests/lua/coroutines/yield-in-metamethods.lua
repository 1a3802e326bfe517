local meta = {}
for name in ("index newindex add unm concat len eq lt le call"):gmatch("%a+") do
  meta["__" .. name] = function() return coroutine.yield(name) end
end
local x, y = setmetatable({}, meta), setmetatable({}, meta)
local thread = coroutine.create(function()
  x.field = 1
  print(x.field, x + 1, -x, "a" .. x .. "b", #x, x == y, x ~= y, x < y, x >= y, x())
  for value in function() return coroutine.yield("iterator") end do return print(value) end
end)
local asked = {}
repeat
  asked[#asked + 1] = select(2, coroutine.resume(thread, #asked))
until coroutine.status(thread) == "dead"
--> 2	3	4	a5	6	true	false	true	true	11
--> 12
print(table.concat(asked, " ")) --> newindex index add unm concat len eq eq lt le call iterator
