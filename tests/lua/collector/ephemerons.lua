local function count(t)
  local n = 0
  for _ in pairs(t) do n = n + 1 end
  return n
end
local notes, both = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "kv" })
local function chain(length)
  local key = {}
  for _ = 1, length do
    local earlier = {}
    notes[earlier], key = { key }, earlier
  end
  local lonely = {}
  notes[lonely], notes.name = { lonely }, {}
  both[key], both[{}], both[1] = {}, key, key
  return key
end
local first = chain(100)
collectgarbage()
print(count(notes), count(both)) --> 101	1
first = nil
collectgarbage()
print(count(notes), count(both)) --> 1	0
