-- LZW compression and Base64, there and back.
-- result: 306660 448091
local ROUNDS = 13

local char, byte, sub, concat = string.char, string.byte, string.sub, table.concat

local function compress(text)
  local dictionary, size = {}, 256
  for code = 0, 255 do dictionary[char(code)] = code end
  local out, phrase = {}, ""
  local function emit(code) out[#out + 1] = char(code >> 8, code & 255) end
  for c in text:gmatch(".") do
    local longer = phrase .. c
    if dictionary[longer] then
      phrase = longer
    else
      emit(dictionary[phrase])
      dictionary[longer], size = size, size + 1
      phrase = c
    end
  end
  emit(dictionary[phrase])
  return concat(out)
end

local function decompress(data)
  local phrases = {}
  for code = 0, 255 do phrases[code] = char(code) end
  local out, previous = {}, nil
  for i = 1, #data, 2 do
    local high, low = byte(data, i, i + 1)
    local phrase = phrases[high * 256 + low] or previous .. sub(previous, 1, 1)
    if previous then phrases[#phrases + 1] = previous .. sub(phrase, 1, 1) end
    out[#out + 1], previous = phrase, phrase
  end
  return concat(out)
end

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function base64(data)
  local out = {}
  for i = 1, #data, 3 do
    local a, b, c = byte(data, i, i + 2)
    local bits = a << 16 | (b or 0) << 8 | (c or 0)
    for position = 0, 3 do
      local index = (bits >> 18 - 6 * position & 63) + 1
      out[#out + 1] = i + position - 1 <= #data and sub(ALPHABET, index, index) or "="
    end
  end
  return concat(out)
end

local words = { "the", "moon", "rises", "over", "quiet", "water", "and", "a", "small", "boat", "drifts", "home." }
local seed, checksum, packed = 1, 0, 0
for _ = 1, ROUNDS do
  local parts = {}
  for i = 1, 15000 do
    seed = (seed * 75 + 74) % 65537
    parts[i] = words[seed % #words + 1]
  end
  local text = concat(parts, " ")
  local data = compress(text)
  assert(decompress(data) == text)
  local encoded = base64(data)
  packed = packed + #encoded
  for i = 1, #encoded, 5 do checksum = (checksum * 31 + byte(encoded, i)) % 1000003 end
end
return packed .. " " .. checksum
