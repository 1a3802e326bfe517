-- result: 2009427 685876
local ROUNDS = 37
local inspect = require("inspect")

local Node = { kind = "node" }
local function tree(depth, parent)
  local node = { depth = depth, label = "level\t" .. depth, parent = parent, ["is leaf"] = depth == 0, [10] = 0.5 }
  for i = 1, depth > 0 and 3 or 0 do node[i] = tree(depth - 1, node) end
  return setmetatable(node, Node)
end

local root, bytes, checksum = tree(5), 0, 0
for round = 1, ROUNDS do
  local text = inspect(root, { depth = 5 + round % 3 })
  bytes = bytes + #text
  for i = 1, #text, 31 do checksum = (checksum * 31 + text:byte(i)) % 1000003 end
end
return bytes .. " " .. checksum
