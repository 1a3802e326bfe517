local meta = {}
local function box(n) return setmetatable({ n = n }, meta) end
meta.__add = function(a, b) return box(a.n + b.n) end
meta.__lt = function(a, b) return a.n < b.n end
meta.__call = function(self) return self.n end
local total, one, limit, below = box(0), box(1), box(12000), 0
for i = 1, 20000 do
  total = total + one
  if total < limit then below = below + total() end
  if i == 15000 then
    meta.__add = function(a, b) return box(a.n - 2 * b.n) end
    meta.__call = function() return 0.5 end
  end
end
print(total.n, below) --> 5000	71995750.0
