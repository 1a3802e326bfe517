-- A* over a weighted grid, with a binary heap.
-- result: 2902 5456
local ROUNDS = 25
local SIDE = 80

local Heap = {}
Heap.__index = Heap

function Heap.new(less) return setmetatable({ items = {}, size = 0, less = less }, Heap) end
function Heap:empty() return self.size == 0 end

function Heap:push(item)
  self.size = self.size + 1
  local items, child = self.items, self.size
  items[child] = item
  while child > 1 do
    local parent = math.floor(child / 2)
    if not self.less(items[child], items[parent]) then break end
    items[child], items[parent] = items[parent], items[child]
    child = parent
  end
end

function Heap:pop()
  local items, top, parent = self.items, self.items[1], 1
  items[1] = items[self.size]
  items[self.size] = nil
  self.size = self.size - 1
  while parent * 2 <= self.size do
    local child = parent * 2
    if child < self.size and self.less(items[child + 1], items[child]) then child = child + 1 end
    if not self.less(items[child], items[parent]) then break end
    items[child], items[parent] = items[parent], items[child]
    parent = child
  end
  return top
end

local map, seed = {}, 5
for y = 1, SIDE do
  map[y] = {}
  for x = 1, SIDE do
    seed = (seed * 75 + 74) % 65537
    map[y][x] = { x = x, y = y, cost = seed % 4 + 1, wall = seed % 100 < 18 and x > 1 and x < SIDE }
  end
end

local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

local function neighbours(tile)
  local found = {}
  for _, step in ipairs(DIRECTIONS) do
    local row = map[tile.y + step[2]]
    local other = row and row[tile.x + step[1]]
    if other and not other.wall then found[#found + 1] = other end
  end
  return found
end

local function find_path(start, goal)
  local open = Heap.new(function(a, b) return a.priority < b.priority end)
  local cost, came_from, closed = { [start] = 0 }, {}, {}
  open:push({ tile = start, priority = 0 })
  while not open:empty() do
    local tile = open:pop().tile
    if tile == goal then
      local path = {}
      while tile do
        table.insert(path, 1, tile)
        tile = came_from[tile]
      end
      return path, cost[goal]
    end
    if not closed[tile] then
      closed[tile] = true
      for _, other in ipairs(neighbours(tile)) do
        local total = cost[tile] + other.cost
        if total < (cost[other] or math.huge) then
          cost[other], came_from[other] = total, tile
          open:push({ tile = other, priority = total + math.abs(goal.x - other.x) + math.abs(goal.y - other.y) })
        end
      end
    end
  end
end

local steps, total = 0, 0
for round = 1, ROUNDS do
  local path, cost = find_path(map[round * 7 % SIDE + 1][1], map[round * 31 % SIDE + 1][SIDE])
  steps, total = steps + #path, total + cost
end
return steps .. " " .. total
