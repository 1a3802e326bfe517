-- An AVL tree whose nodes gain their links in any order, walked breadth first.
-- result: 19 17432
local KEYS = 55000

local function height(node) return node and node.height or 0 end
local function measured(node)
  node.height = 1 + math.max(height(node.left), height(node.right))
  return node
end
local function rotated(node, from, to)
  local top = node[from]
  node[from] = top[to]
  top[to] = measured(node)
  return measured(top)
end
local function balanced(node)
  local lean = height(node.left) - height(node.right)
  if lean >= -1 and lean <= 1 then return measured(node) end
  local heavy, light = "left", "right"
  if lean < 0 then heavy, light = light, heavy end
  local child = node[heavy]
  if height(child[heavy]) < height(child[light]) then node[heavy] = rotated(child, light, heavy) end
  return rotated(node, heavy, light)
end
local function inserted(node, key)
  if not node then return { key = key, height = 1 } end
  if key < node.key then
    node.left = inserted(node.left, key)
  elseif key > node.key then
    node.right = inserted(node.right, key)
  end
  return balanced(node)
end

local root, seed = nil, 1
for _ = 1, KEYS do
  seed = seed * 48271 % 2147483647
  root = inserted(root, seed % 1000000)
end

local queue, head, tail, checksum = { root }, 1, 1, 0
while head <= tail do
  local node = queue[head]
  queue[head], head = nil, head + 1
  checksum = (checksum * 31 + node.key) % 1000003
  for _, child in ipairs { node.left or false, node.right or false } do
    if child then
      tail = tail + 1
      queue[tail] = child
    end
  end
end
return root.height .. " " .. checksum
