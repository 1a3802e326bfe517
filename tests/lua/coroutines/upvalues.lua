local read, write
local step = coroutine.wrap(function()
  local shared = 1
  read, write = function() return shared end, function(value) shared = value end
  local function grow(n) if n > 0 then grow(n - 1) else coroutine.yield() end end
  grow(500)
  coroutine.yield(shared)
end)
step()
write(2)
print(step(), read()) --> 2	2
step = nil
collectgarbage()
write(read() + 1)
print(read()) --> 3
