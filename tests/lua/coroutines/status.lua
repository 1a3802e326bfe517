local main, is_main = coroutine.running()
print(is_main, coroutine.isyieldable(), coroutine.status(main)) --> true	false	running
local outer
outer = coroutine.create(function()
  print(coroutine.status(outer), coroutine.isyieldable(), select(2, coroutine.running()))
  coroutine.wrap(function() print(coroutine.status(outer), coroutine.status(main), coroutine.resume(outer)) end)()
  print(coroutine.resume(outer))
  coroutine.yield()
end)
print(coroutine.status(outer)) --> suspended
coroutine.resume(outer)
--> running	true	false
--> normal	normal	false	cannot resume non-suspended coroutine
--> false	cannot resume non-suspended coroutine
print(coroutine.status(outer)) --> suspended
coroutine.resume(outer)
print(coroutine.status(outer)) --> dead
print(pcall(coroutine.yield)) --> false	attempt to yield from outside a coroutine
print(pcall(coroutine.resume, {}))
--> false	bad argument #1 to 'coroutine.resume' (thread expected, got table)
