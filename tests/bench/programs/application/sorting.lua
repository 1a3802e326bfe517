-- A leaderboard, ordered several ways with table.sort and with a stable merge sort.
-- result: 555410
local ROUNDS = 13

local seed = 7
local function random(n)
  seed = (seed * 75 + 74) % 65537
  return seed % n + 1
end

local function by(field, descending)
  return function(a, b)
    if a[field] == b[field] then return a.id < b.id end
    if descending then return a[field] > b[field] end
    return a[field] < b[field]
  end
end

local function merge_sort(list, before)
  if #list <= 1 then return list end
  local middle = #list // 2
  local left = merge_sort(table.move(list, 1, middle, 1, {}), before)
  local right = merge_sort(table.move(list, middle + 1, #list, 1, {}), before)
  local merged, l, r = {}, 1, 1
  for i = 1, #list do
    if l > #left or (r <= #right and before(right[r], left[l])) then
      merged[i], r = right[r], r + 1
    else
      merged[i], l = left[l], l + 1
    end
  end
  return merged
end

local syllables = { "ka", "ri", "mo", "zu", "len", "ta", "vor", "shi" }
local checksum = 0
local function record(players)
  for rank = 1, #players, 7 do checksum = (checksum * 31 + players[rank].id) % 1000003 end
end

for _ = 1, ROUNDS do
  local players, scores = {}, {}
  for id = 1, 4000 do
    local name = syllables[random(8)] .. syllables[random(8)] .. syllables[random(8)]
    players[id] = { id = id, name = name, score = random(5000), time = random(9000) / 10, team = random(12) }
    scores[id] = players[id].score
  end
  table.sort(players, by("name"))
  record(players)
  table.sort(players, function(a, b)
    if a.score ~= b.score then return a.score > b.score end
    if a.time ~= b.time then return a.time < b.time end
    return a.id < b.id
  end)
  record(players)
  record(merge_sort(players, function(a, b) return a.team < b.team end))
  table.sort(scores)
  checksum = checksum + scores[#scores // 2]
end
return tostring(checksum)
