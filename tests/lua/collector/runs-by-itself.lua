local finalized = false
;(function() setmetatable({}, { __gc = function() finalized = true end }) end)()
local function until_collected(allocate)
  local weak = setmetatable({ {} }, { __mode = "v" })
  local n = 0
  while weak[1] and n < 1e7 do
    n = n + 1
    allocate(n)
  end
  return weak[1] == nil
end
print(until_collected(function() return {} end)) --> true
print(until_collected(function(n) return "text " .. n end)) --> true
print(until_collected(function(n) return function() return n end end)) --> true
print(until_collected(function() return coroutine.create(print) end)) --> true
print(finalized) --> true
