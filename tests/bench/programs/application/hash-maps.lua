-- Word counts, an inverted index, set algebra and a sparse grid.
-- result: 2380474
local ROUNDS = 16

local seed = 11
local function random(n)
  seed = (seed * 75 + 74) % 65537
  return seed % n + 1
end

local vocabulary = {}
for i = 1, 3000 do
  vocabulary[i] = string.char(96 + random(26), 96 + random(26), 96 + random(26)) .. i % 40
end

local function size(set)
  local n = 0
  for _ in pairs(set) do n = n + 1 end
  return n
end

local function intersection(a, b)
  local both = {}
  for key in pairs(a) do both[key] = b[key] end
  return both
end

local checksum = 0
for _ = 1, ROUNDS do
  local counts, index = {}, {}
  for document = 1, 300 do
    for _ = 1, 100 do
      local word = vocabulary[random(random(#vocabulary))]
      counts[word] = (counts[word] or 0) + 1
      local postings = index[word]
      if not postings then
        postings = {}
        index[word] = postings
      end
      postings[document * 101] = true
    end
  end
  for word, count in pairs(counts) do
    checksum = checksum + count * #word
    if count < 3 then counts[word] = nil end
  end
  for i = 1, 600 do
    checksum = checksum + size(intersection(index[vocabulary[i]] or {}, index[vocabulary[i + 1]] or {}))
  end

  local visited, x, y = {}, 0, 0
  for _ = 1, 10000 do
    x, y = x + random(3) - 2, y + random(5) - 3
    local key = x .. ":" .. y
    visited[key] = not visited[key] or nil
  end
  checksum = checksum + size(counts) + size(visited)
end
return tostring(checksum)
