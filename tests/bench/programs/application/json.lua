-- A JSON encoder and decoder, round-tripping an API response.
-- result: 40849 1195
local ROUNDS = 33

local json = {}
local escapes = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }
local unescapes = { ['"'] = '"', ["\\"] = "\\", n = "\n", t = "\t" }

local function write(value, out)
  local kind = type(value)
  if kind == "string" then
    out[#out + 1] = '"' .. value:gsub('[%c"\\]', escapes) .. '"'
  elseif kind ~= "table" then
    out[#out + 1] = tostring(value)
  elseif value[1] ~= nil or next(value) == nil then
    out[#out + 1] = "["
    for i, item in ipairs(value) do
      if i > 1 then out[#out + 1] = "," end
      write(item, out)
    end
    out[#out + 1] = "]"
  else
    local keys = {}
    for key in pairs(value) do keys[#keys + 1] = key end
    table.sort(keys)
    for i, key in ipairs(keys) do
      out[#out + 1] = i == 1 and "{" or ", "
      write(key, out)
      out[#out + 1] = ": "
      write(value[key], out)
    end
    out[#out + 1] = "}"
  end
  return out
end

function json.encode(value) return table.concat(write(value, {})) end

local read

local function skip(text, at) return text:find("%S", at) or #text + 1 end

local function read_string(text, at)
  local result = ""
  at = at + 1
  while true do
    local stop = assert(text:find('["\\]', at), "unfinished string")
    result = result .. text:sub(at, stop - 1)
    if text:byte(stop) == 34 then return result, stop + 1 end
    result = result .. unescapes[text:sub(stop + 1, stop + 1)]
    at = stop + 2
  end
end

local function read_array(text, at)
  local array = {}
  at = skip(text, at + 1)
  while text:sub(at, at) ~= "]" do
    array[#array + 1], at = read(text, at)
    at = skip(text, at)
    if text:sub(at, at) == "," then at = at + 1 end
  end
  return array, at + 1
end

local function read_object(text, at)
  local object = {}
  at = skip(text, at + 1)
  while text:sub(at, at) ~= "}" do
    local key
    key, at = read_string(text, skip(text, at))
    at = skip(text, at)
    if text:sub(at, at) ~= ":" then error("expected ':' at " .. at) end
    object[key], at = read(text, at + 1)
    at = skip(text, at)
    if text:sub(at, at) == "," then at = at + 1 end
  end
  return object, at + 1
end

local readers = {
  ['"'] = read_string,
  ["["] = read_array,
  ["{"] = read_object,
  t = function(_, at) return true, at + 4 end,
  f = function(_, at) return false, at + 5 end,
}

function read(text, at)
  at = skip(text, at)
  local reader = readers[text:sub(at, at)]
  if reader then return reader(text, at) end
  local digits = text:match("^-?[%d.eE+]+", at)
  return tonumber(digits), at + #digits
end

function json.decode(text) return (read(text, 1)) end

local response = { page = 1, users = {} }
for id = 1, 200 do
  response.users[id] = {
    id = id,
    name = "User " .. id,
    active = id % 3 ~= 0,
    balance = id * 12.25,
    note = id % 5 == 0 and 'said "hello"\n\ttwice' or "nothing to report",
    tags = { "tag" .. id % 7, "group" .. id % 3 },
    address = { street = id .. " High Street", floor = id % 9, position = { id / 8, -id / 4 } },
  }
end

local text
for _ = 1, ROUNDS do
  text = json.encode(response)
  response = json.decode(text)
  response.page = response.page + 1
end
local checksum = 0
for i = 1, #text do checksum = (checksum * 31 + text:byte(i)) % 1000003 end
return #text .. " " .. checksum
