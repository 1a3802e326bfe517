local function noisy(name, failure)
  return setmetatable({}, { __close = function(_, problem)
    print("closing", name, problem)
    if failure then error(failure, 0) end
  end })
end
local function started(body)
  local thread = coroutine.create(body)
  coroutine.resume(thread)
  return thread
end
print(coroutine.close(coroutine.create(print))) --> true
local paused = started(function() local a <close> = noisy("a"); local b <close> = noisy("b"); coroutine.yield() end)
print(coroutine.close(paused), coroutine.status(paused))
--> closing	b	nil
--> closing	a	nil
--> true	dead
local failed = started(function() local c <close> = noisy("c"); error("first", 0) end)
print(coroutine.close(failed))
--> closing	c	first
--> false	first
print(coroutine.close(failed)) --> true
print(coroutine.close(started(function() local d <close> = noisy("d", "from d"); pcall(coroutine.yield) end)))
--> closing	d	nil
--> false	from d
print(pcall(coroutine.wrap(function() local e <close> = noisy("e"); error("wrap closes", 0) end)))
--> closing	e	wrap closes
--> false	wrap closes
print(pcall(coroutine.close, coroutine.running()))
--5.5> false	cannot close main thread
--5.4> false	cannot close a running coroutine
