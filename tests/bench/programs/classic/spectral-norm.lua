-- result: 1.274223948
local SIZE = 280

local function entry(i, j)
  local sum = i + j - 1
  return 1.0 / (sum * (sum - 1) * 0.5 + i)
end

local function multiply(from, to, n)
  for i = 1, n do
    local total = 0.0
    for j = 1, n do total = total + from[j] * entry(i, j) end
    to[i] = total
  end
end

local function multiply_transposed(from, to, n)
  for i = 1, n do
    local total = 0.0
    for j = 1, n do total = total + from[j] * entry(j, i) end
    to[i] = total
  end
end

local u, v, scratch = {}, {}, {}
for i = 1, SIZE do u[i] = 1.0 end
for _ = 1, 10 do
  multiply(u, scratch, SIZE)
  multiply_transposed(scratch, v, SIZE)
  multiply(v, scratch, SIZE)
  multiply_transposed(scratch, u, SIZE)
end

local uv, vv = 0.0, 0.0
for i = 1, SIZE do
  uv = uv + u[i] * v[i]
  vv = vv + v[i] * v[i]
end
return string.format("%.9f", math.sqrt(uv / vv))
