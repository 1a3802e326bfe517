local step = coroutine.wrap(function()
  print(pcall(function() return coroutine.yield("first") end))
  print(xpcall(function() error(coroutine.yield("second"), 0) end, string.upper))
  print(pcall(pcall, coroutine.yield, "third"))
  return "end"
end)
print(step()) --> first
print(step("a"))
--> true	a
--> second
print(step("b"))
--> false	B
--> third
print(step("c"))
--> true	true	c
--> end
