-- 64-bit integer work: FNV-1a, a table-driven CRC, a block mixer and a Bloom filter.
-- result: fbe6db33b4f8c0f0 55123
local ROUNDS = 60

local function fnv1a(text)
  local hash = 0xcbf29ce484222325
  for i = 1, #text do hash = (hash ~ text:byte(i)) * 0x100000001b3 end
  return hash
end

local crc_table = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do crc = crc & 1 == 1 and crc >> 1 ~ 0xc96c5795d7870f42 or crc >> 1 end
  crc_table[byte] = crc
end

local function crc64(text)
  local crc, byte = -1, string.byte
  for i = 1, #text do crc = crc_table[(crc ~ byte(text, i)) & 0xff] ~ crc >> 8 end
  return ~crc
end

local function rotate(x, n) return x << n | x >> 64 - n end

local function mix(x)
  x = (x ~ x >> 30) * 0xbf58476d1ce4e5b9
  x = (x ~ x >> 27) * 0x94d049bb133111eb
  return x ~ x >> 31
end

local function hash_blocks(text)
  local state = #text
  for at = 1, #text - 7, 8 do state = rotate(state ~ mix(string.unpack("<i8", text, at)), 27) * 5 + 1 end
  return state
end

local function bloom_add(bits, hash)
  local seen = true
  for _ = 1, 4 do
    hash = mix(hash)
    local word, mask = (hash >> 6) % #bits + 1, 1 << (hash & 63)
    seen = seen and bits[word] & mask ~= 0
    bits[word] = bits[word] | mask
  end
  return seen
end

local checksum, repeats = 0, 0
for round = 1, ROUNDS do
  local blocks, bits = {}, {}
  for i = 1, 2000 do blocks[i] = string.pack("<i8", mix(i + round)) end
  local data = table.concat(blocks)
  checksum = rotate(checksum, 7) ~ fnv1a(data) ~ crc64(data) ~ hash_blocks(data)
  for i = 1, 256 do bits[i] = 0 end
  for i = 1, 1500 do
    if bloom_add(bits, fnv1a("user:" .. i * round % 1100)) then repeats = repeats + 1 end
  end
end
return string.format("%016x %d", checksum, repeats)
