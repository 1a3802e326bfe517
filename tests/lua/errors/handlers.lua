print(xpcall(function(...) return ... end, print, 1, 2)) --> true	1	2
print(xpcall(error, function(problem) return problem .. "!", "dropped" end, "x")) --> false	x!
print(xpcall(function() local _ = 1 + {} end, string.upper))
--> false	MAIN.LUA:3: ATTEMPT TO PERFORM ARITHMETIC ON A TABLE VALUE

local order = {}
xpcall(function()
  local _ <close> = setmetatable({}, { __close = function() order[#order + 1] = "close" end })
  error()
end, function() order[#order + 1] = "handler" end)
print(table.concat(order, " ")) --> handler close

local tries = 0
print(xpcall(error, function(problem)
  tries = tries + 1
  if tries < 3 then error("again", 0) end
  return problem .. tries
end, "first")) --> false	again3
print((xpcall(error, error))) --> false
print(xpcall(function() return pcall(error, "inner") end, function() return "unused" end))
--> true	false	inner
print(pcall(xpcall, print)) --> false	bad argument #2 to 'xpcall' (function expected, got no value)
