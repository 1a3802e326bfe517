-- result: 1571775 8191
local MAX_DEPTH = 12

local function grow(depth)
  if depth == 0 then return {} end
  return { grow(depth - 1), grow(depth - 1) }
end

local function count(tree)
  if tree[1] then return 1 + count(tree[1]) + count(tree[2]) end
  return 1
end

local total = count(grow(MAX_DEPTH + 1))
local long_lived = grow(MAX_DEPTH)
for depth = 4, MAX_DEPTH, 4 do
  for _ = 1, 1 << (MAX_DEPTH - depth + 6) do
    total = total + count(grow(depth))
  end
end
return total .. " " .. count(long_lived)
