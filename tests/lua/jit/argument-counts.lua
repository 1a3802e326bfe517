local function results(n) if n == 0 then return elseif n == 1 then return 1 end return 1, 2, 3 end
local function second(_, b) return b or 0 end
local function count(...) return select("#", ...), ... end
local total = 0
for i = 1, 30000 do
  local n = i < 15000 and 2 or i % 3
  local a, b = results(n)
  total = total + (a or 10) + (b or 100) + second(results(n)) + count(results(n)) + #{ count(results(n)) }
end
print(total) --> 1315099
