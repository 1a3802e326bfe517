-- A line diff by longest common subsequence, and edit distances between the changed lines.
-- result: 945 4477
local ROUNDS = 15

local function split(text)
  local lines = {}
  for line in text:gmatch("(.-)\n") do lines[#lines + 1] = line end
  return lines
end

local function diff(old, new)
  local common = {}
  for i = #old + 1, 1, -1 do
    common[i] = {}
    for j = 1, #new + 1 do common[i][j] = 0 end
  end
  for i = #old, 1, -1 do
    for j = #new, 1, -1 do
      if old[i] == new[j] then
        common[i][j] = common[i + 1][j + 1] + 1
      else
        common[i][j] = math.max(common[i + 1][j], common[i][j + 1])
      end
    end
  end
  local edits, i, j = {}, 1, 1
  while i <= #old or j <= #new do
    if old[i] == new[j] then
      i, j = i + 1, j + 1
    elseif j > #new or i <= #old and common[i + 1][j] >= common[i][j + 1] then
      edits[#edits + 1], i = { op = "-", line = old[i] }, i + 1
    else
      edits[#edits + 1], j = { op = "+", line = new[j] }, j + 1
    end
  end
  return edits
end

local function distance(a, b)
  local previous = {}
  for j = 0, #b do previous[j] = j end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local cost = a:sub(i, i) == b:sub(j, j) and 0 or 1
      row[j] = math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + cost)
    end
    previous = row
  end
  return previous[#b]
end

local changes, total = 0, 0
for round = 1, ROUNDS do
  local before, after = "", ""
  for n = 1, 250 do
    local line = "setting_" .. n % 60 .. " = compute(" .. n * round % 17 .. ", true)\n"
    before = before .. line
    if n % 9 == 0 then
      after = after .. line:gsub("true", "false")
    elseif n % 23 ~= 0 then
      after = after .. line
    end
  end
  local edits = diff(split(before), split(after))
  changes = changes + #edits
  for k = 2, #edits do
    if edits[k - 1].op ~= edits[k].op then total = total + distance(edits[k - 1].line, edits[k].line) end
  end
end
return changes .. " " .. total
