local function closer(action) return setmetatable({}, { __close = action }) end
print(pcall(function()
  local a <close> = closer(function(_, problem) print("a sees", problem) end)
  local b <close> = closer(function(_, problem) print("b sees", problem); error("second", 0) end)
  error("first", 0)
end))
--> b sees	first
--> a sees	second
--> false	second
print(pcall(function()
  local a <close> = closer(function() error("on a normal exit", 0) end)
  return "lost"
end)) --> false	on a normal exit
print(pcall(function() local plain <close> = {} end))
--> false	main.lua:14: variable 'plain' got a non-closable value
print(pcall(function() local a <close> = closer(print); getmetatable(a).__close = nil end))
--> false	main.lua:16: attempt to call a nil value (metamethod 'close')
print(load("local a <close>, b <close> = nil, nil"))
--> nil	[string "local a <close>, b <close> = nil, nil"]:1: multiple to-be-closed variables in local list
do
  local a <close> = closer(function(...) print(select("#", ...)) end)
end
--5.5> 1
--5.4> 2
