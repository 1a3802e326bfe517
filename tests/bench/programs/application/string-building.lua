-- Reports in three formats: padded text, CSV and wrapped prose.
-- result: 3157514 14378
local ROUNDS = 140

local products = { "bolt", "hex nut", 'pipe, 3"', "washer", "spring clip", "bracket", "hinge" }

local function pad(text, width)
  return text .. string.rep(" ", width - #text)
end

local function thousands(n)
  local digits, out = tostring(n), ""
  while #digits > 3 do
    out = "," .. digits:sub(-3) .. out
    digits = digits:sub(1, -4)
  end
  return digits .. out
end

local function csv_field(value)
  value = tostring(value)
  if value:find('[,"]') then return '"' .. value:gsub('"', '""') .. '"' end
  return value
end

local function wrap(words, width)
  local lines, line = {}, ""
  for _, word in ipairs(words) do
    if #line + #word >= width then
      lines[#lines + 1] = line
      line = word
    else
      line = line == "" and word or line .. " " .. word
    end
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end

local checksum, bytes = 0, 0
for round = 1, ROUNDS do
  local text, csv, words = {}, {}, {}
  for i = 1, 300 do
    local name = products[(i + round) % #products + 1]
    local quantity, cents = i * 37 % 1000, (i * 7919 + round) % 100000
    local title = name:sub(1, 1):upper() .. name:sub(2)
    table.insert(text, string.format("%04d | %s | %5d | %s", i, pad(title, 14), quantity, thousands(quantity * cents)))
    table.insert(csv, table.concat({ csv_field(i), csv_field(name), string.format("%.2f", cents / 100) }, ","))
    words[#words + 1] = quantity .. "x"
    words[#words + 1] = name:reverse()
  end
  local report = table.concat(text, "\n") .. "\n" .. table.concat(csv, "\r\n") .. "\n" .. wrap(words, 72)
  bytes = bytes + #report
  for i = 1, #report, 13 do checksum = (checksum * 31 + report:byte(i)) % 1000003 end
end
return bytes .. " " .. checksum
