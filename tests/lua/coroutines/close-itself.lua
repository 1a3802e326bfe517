-- lua: 5.5
local thread = coroutine.create(function()
  local _ <close> = setmetatable({}, { __close = function() print("closed") end })
  pcall(coroutine.close)
  print("not reached")
end)
print(coroutine.resume(thread))
--> closed
--> true
print(coroutine.status(thread)) --> dead
