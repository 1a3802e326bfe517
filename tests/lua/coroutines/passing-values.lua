local thread = coroutine.create(function(...)
  print("started with", ...)
  print("resumed with", coroutine.yield(1, nil))
  print("then", select("#", coroutine.yield()))
  return "done", nil
end)
print(coroutine.resume(thread, "a", "b"))
--> started with	a	b
--> true	1	nil
print(coroutine.resume(thread, nil, "c"))
--> resumed with	nil	c
--> true
print(coroutine.resume(thread))
--> then	0
--> true	done	nil
print(coroutine.resume(thread)) --> false	cannot resume dead coroutine
print(coroutine.wrap(coroutine.yield)("a library function as the body"))
--> a library function as the body
print(select("#", coroutine.wrap(function(...) coroutine.yield(...) end)(table.unpack({}, 1, 3000))))
--> 3000
