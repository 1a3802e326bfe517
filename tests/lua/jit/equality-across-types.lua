local values = table.pack(nil, false, true, 1, 1.0, 0.5, "a", ("long"):rep(20), {}, print, io.stdout)
local function equal(left, right) return left == right end
local count = 0
for _ = 1, 300 do
  for i = 1, values.n do
    for j = 1, values.n do
      if equal(values[i], values[j]) then count = count + 1 end
    end
  end
end
print(count // 300) --> 13
