local thread = coroutine.create(function(given)
  local own = given * 2
  coroutine.yield()
  return own
end)
print(debug.getinfo(thread, 0)) --> nil
coroutine.resume(thread, 21)
print(debug.getlocal(thread, 1, 2)) --> own	42
print(debug.getinfo(thread, 1, "l").currentline, debug.getinfo(thread, 0, "f").func == coroutine.yield)
--> 3	true
print(debug.traceback(thread))
--> stack traceback:
--5.5> 	[C]: in field 'yield'
--5.4> 	[C]: in function 'coroutine.yield'
--> 	main.lua:3: in function <main.lua:1>
debug.setlocal(thread, 1, 2, "from outside")
print(coroutine.resume(thread)) --> true	from outside
