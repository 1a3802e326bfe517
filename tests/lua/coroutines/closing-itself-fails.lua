-- lua: 5.5
-- A coroutine that fails while closing itself has died of that error.
local function body()
  local resource <close> = setmetatable({}, { __close = function() error("stuck", 0) end })
  coroutine.close()
end
local co = coroutine.create(body)
print(coroutine.resume(co)) --> false	stuck
print(coroutine.status(co)) --> dead
print(coroutine.resume(co)) --> false	cannot resume dead coroutine
print(coroutine.close(co)) --> false	stuck
print(coroutine.close(co)) --> true
print(pcall(coroutine.wrap(body))) --> false	stuck
