local function pausing(name) return setmetatable({}, { __close = function() coroutine.yield(name) end }) end
local step = coroutine.wrap(function()
  print(pcall(function()
    local a <close> = pausing("while unwinding")
    error("problem", 0)
  end))
  local b <close> = pausing("while returning")
  return "kept", table.unpack({ 1, 2 })
end)
print(step()) --> while unwinding
print(step())
--> false	problem
--> while returning
print(step()) --> kept	1	2
