local finalized, weak = 0, setmetatable({}, { __mode = "v" })
local counted = { __gc = function() finalized = finalized + 1 end }
local function build()
  local list
  for i = 1, 20000 do
    local label = "node " .. i
    local node = { label = label, next = list, read = function() return label end }
    weak[1] = setmetatable({}, counted)
    if i % 5000 == 0 then collectgarbage() end
    list = node
  end
  return list
end
local list, length = build(), 0
collectgarbage()
while list do list, length = list.next, length + (list.read() == list.label and #list.label or 0) end
print(length, finalized, weak[1]) --> 188894	20000	nil
