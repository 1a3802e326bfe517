-- result: 61854
local SIZE = 400

local function escapes(cr, ci)
  local zr, zi = 0.0, 0.0
  for _ = 1, 100 do
    local zr2, zi2 = zr * zr, zi * zi
    if zr2 + zi2 > 4.0 then return true end
    zi = 2.0 * zr * zi + ci
    zr = zr2 - zi2 + cr
  end
  return false
end

local inside = 0
for y = 0, SIZE - 1 do
  local ci = 2 * y / SIZE - 1
  for x = 0, SIZE - 1 do
    if not escapes(2 * x / SIZE - 1.5, ci) then inside = inside + 1 end
  end
end
return tostring(inside)
