-- result: 8629 30
local function flips(permutation, work, n)
  for i = 1, n do work[i] = permutation[i] end
  local count, first = 0, work[1]
  while first ~= 1 do
    local low, high = 1, first
    while low < high do
      work[low], work[high] = work[high], work[low]
      low, high = low + 1, high - 1
    end
    count, first = count + 1, work[1]
  end
  return count
end

local function fannkuch(n)
  local permutation, work, rotations = {}, {}, {}
  for i = 1, n do permutation[i], work[i], rotations[i] = i, i, 0 end
  local checksum, most, sign = 0, 0, 1
  while true do
    local count = flips(permutation, work, n)
    if count > most then most = count end
    checksum, sign = checksum + sign * count, -sign
    local length = 2
    while true do
      if length > n then return checksum, most end
      local first = permutation[1]
      for i = 1, length - 1 do permutation[i] = permutation[i + 1] end
      permutation[length] = first
      rotations[length] = rotations[length] + 1
      if rotations[length] < length then break end
      rotations[length] = 0
      length = length + 1
    end
  end
end

return string.format("%d %d", fannkuch(9))
