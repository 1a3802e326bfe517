-- Each local takes room on the engine's own stack, which is small.
local names = {}
for i = 1, 190 do names[i] = "v" .. i end
local function each(form) return (table.concat(names, " "):gsub("%S+", form)) end
local function part(value, use) return ("do %s for _ = 1, 2 do %s end end"):format(each("local %0 = " .. value), each(use)) end
local descend = assert(load(([[
  local function descend(n, box)
    if n == 0 then return 0 end
    if n == 1 then %s %s %s end
    return descend(n - 1, box) + 1
  end
  return descend]]):format(part("n / 2", "%0 = %0 + 1"), part("box.x", "%0 = box.x"), part("box", "%0 = {}"))))()
local total = 0
for _ = 1, 3000 do total = total + descend(2, { x = 1 }) end
for _ = 1, 50 do total = total + descend(1000, { x = 1 }) end
print(total) --> 56000
