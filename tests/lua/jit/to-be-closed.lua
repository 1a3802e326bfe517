local closed = 0
local resource = setmetatable({}, { __close = function(_, problem) closed = closed + (problem and 1000000 or 1) end })
local function use(i)
  local held <close> = i % 2 == 0 and resource or nil
  if i == 19000 then error("late", 0) end
  return i
end
local total = 0
print(pcall(function() for i = 1, 20000 do total = total + use(i) end end)) --> false	late
print(total, closed) --> 180490500	1009499
