-- Calls library functions on random input and prints one line for each case, the same in every Lua.
-- The globals SUBJECT (a key of `cases`), SEED and COUNT choose the cases.
local random, unpack, concat = math.random, table.unpack, table.concat

local function pick(list) return list[random(#list)] end

local function sequence(pieces, longest)
  local parts = {}
  for i = 1, random(0, longest) do parts[i] = pick(pieces) end
  return concat(parts)
end

local function show(value)
  if type(value) == "string" then
    if #value > 300 then value = #value .. value:sub(1, 40) .. value:sub(-40) end
    return (("%q"):format(value):gsub("[\n\128-\255]", string.byte))
  end
  if value ~= value then return "nan" end
  return (type(value) == "table" or type(value) == "function") and type(value) or tostring(value)
end

local function shown(...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = show(values[i]) end
  return concat(values, " ")
end

local function try(f, ...) return shown(...) .. " => " .. shown(pcall(f, ...)) end

local integers = { 0, 1, -1, 2, 7, 65, 127, 128, -128, -129, 255, 256, 32767, 65536, 1 << 31,
  -(1 << 31), 1 << 32, (1 << 32) + 1, 1 << 53, math.maxinteger, math.mininteger }
local floats = { 0.0, -0.0, 0.5, 1.5, 2.5, -1.0, 0.1, 1e15, 1e100, 1e-5, 123456.5, 9.995, 5e-324,
  2.0 ^ 63, 1.7976931348623157e308, math.huge, -math.huge }
local words = { "", "a", "10", "0x10", "1e1", "two words", "a\0b", "\r\n\"\\1", "é", ("x"):rep(120) }

local function integer() return random(3) == 1 and random(0) >> random(0, 63) or pick(integers) end
local function float()
  if random(3) == 1 then return pick(floats) end
  if random(3) == 1 then return random(-99999, 99999) / pick { 8, 10, 100, 1000 } end
  return (random() - 0.5) * 2.0 ^ random(-70, 70)
end
local function word() return pick(words) end
local function anything() return pick { integer, float, word, function() return pick { true, false } end } () end
local function position() return random(12) == 1 and pick(integers) or random(-9, 9) end
local function optional(make) return random(2) == 1 and make() or nil end

local cases = {}

local items = { "a", "b", "a", "ab", "1", " ", ".", ".", "%a", "%d", "%s", "%w", "%A", "%p", "%(", "%z",
  "[ab]", "[^a]", "[a-c]", "[%d ]", "[]]", "[^]]", "[a-]", "()", "(.)", "(a*)", "(.-)", "(%w+)", "%b()",
  "%baa", "%f[%w]", "%f[^a]", "%1", "*", "*", "+", "-", "-", "?", "?", "\0" }
local debris = { "(", ")", "[", "]", "^", "$", "%", "%b", "%f", "%0", "%2", "-", "a", "%%", "\255", "c" }
local letters = { "a", "a", "a", "b", "b", "ab", "c", "1", " ", "(", ")", "]", "-", "^", "%", "\0", "\255" }
local replacements = { "", "x", "%0", "<%1>", "%2%1", "%%", "%", "%a", 7, { a = "A", b = false, [1] = 2.5, c = {} },
  function(first, second) return second or #tostring(first) > 1 and first end,
  setmetatable({}, { __index = function(_, key) return key .. key end }) }

local function pattern(longest)
  local text = sequence(items, longest) .. (random(4) == 1 and sequence(debris, 5) .. sequence(items, 2) or "")
  return (random(6) == 1 and "^" or "") .. text .. (random(6) == 1 and "$" or "")
end

local function all_matches(...)
  local found = {}
  for first, second in string.gmatch(...) do found[#found + 1] = shown(first, second) end
  return concat(found, ",")
end

local function search(subject, text, start)
  local choice = random(4)
  if choice == 1 then return try(string.gsub, subject, text, pick(replacements), optional(position)) end
  return try(({ string.find, string.match, all_matches })[choice - 1], subject, text, start, random(9) == 1)
end

function cases.pattern() return search(sequence(letters, 12), pattern(5), optional(position)) end

-- Near the depth at which a pattern is too complex.
function cases.deep_pattern()
  local item = pick { "a?", "a?", "a-a", "a*b", "a+b", "a-b" }
  local count = random(192, 202)
  local subject = (item:find "b" and "ab" or "a"):rep(count + random(0, 2))
  return search(pick { "", "c" } .. subject, pick { "", "^", "()", "(.-)" } .. item:rep(count) .. pick { "", "()", "(.?)", "c*" })
end

-- Runs that are long enough for a search to stop inside them.
function cases.long_subject()
  local function run(text) return text:rep(pick { 1, 2 } * 16384 + random(-2, 2)) end
  local first, second = pick { "a", "(", " " }, pick { "a", ")", "b" }
  local subject = sequence(letters, 2) .. run(first) .. pick { "", "1" } .. run(second) .. sequence(letters, 2)
  return search(subject, pick { "^.-1", "^(.*)1", "^.*c", "^.-$", "^.?.?%b()", "^.?.?(a+)1%1", "%d", "[bc]+", "1b",
    "^[^1]*()", "^.?.?" .. run("a"), "1" .. run(second:gsub("%p", "%%%0")), "%f[%a]%a+", "^(.*)%s" })
end

function cases.format()
  local text, arguments = {}, {}
  for i = 1, random(2) do
    local letter = pick { "d", "i", "u", "o", "x", "X", "c", "e", "E", "f", "f", "g", "G", "a", "A", "s", "s", "q" }
    local make = letter:find "[eEfgGaA]" and float or letter:find "[sq]" and anything or integer
    arguments[i] = (random(15) == 1 and anything or make)()
    text[i] = pick { "%", "%", "x%", "%%%" } .. (random(2) == 1 and sequence({ "-", "+", " ", "#", "0" }, 2) or "")
      .. pick { "", "", random(1, 30), random(120) } .. pick { "", "", ".", "." .. random(0, 20), "." .. random(0, 4), "." .. random(110) }
      .. (random(20) == 1 and pick { "", "l", "F", "\0", "-" } or letter)
  end
  return try(string.format, concat(text), unpack(arguments))
end

local options = { "b", "B", "h", "H", "i", "I", "l", "L", "j", "J", "T", "i3", "I3", "i7", "i9", "I16", "i16",
  "f", "d", "n", "s", "s1", "s2", "s9", "z", "c0", "c3", "c130", "x", " ", "<", ">", "=", "!", "!2", "!4", "!16", "Xi4", "Xi16" }

function cases.pack()
  local text, arguments = {}, {}
  for i = 1, random(0, 5) do
    text[i] = random(25) == 1 and pick { "X", "c", "i0", "i17", "!3", "y", "\0", "7" } or pick(options)
    local make = text[i]:find "^[fdn]" and float or text[i]:find "^[szc]" and word or text[i]:find "^[bhiljtBHILJT]" and
      function() return random(2) == 1 and random(-9, 120) or integer() end
    if make then arguments[#arguments + 1] = (random(30) == 1 and anything or make)() end
  end
  text = concat(text)
  local packed, data = pcall(string.pack, text, unpack(arguments))
  if not packed or random(4) == 1 then data = sequence({ "\0", "\0", "\0\0\0\0", "\1", "\2", "\128", "\255", "\255\255\255" }, 20) end
  return try(string.pack, text, unpack(arguments)) .. try(string.packsize, text)
    .. try(string.unpack, text, data, random(4) == 1 and position() or nil)
end

function cases.string()
  local subject = sequence({ "a", "Z", "@", "[", "`", "{", "A", "z", "\0", "\193", "\225" }, 20)
  return try(pick { string.sub, string.byte }, subject, optional(position), optional(position))
    .. try(pick { string.upper, string.lower, string.reverse, string.len }, subject)
    .. try(string.rep, subject, random(-1, 9), optional(word))
    .. try(string.char, unpack({ random(0, 255), random(-9, 270), 0 }, 1, random(0, 3)))
end

local function all_codes(...)
  local found = {}
  for at, code in utf8.codes(...) do found[#found + 1] = at .. ":" .. code end
  return concat(found, ",")
end

function cases.utf8()
  local subject = sequence({ "a", "é", "€", "😀", "\0", "a", "é", "\u{D800}", "\u{110000}", "\u{7FFFFFFF}",
    pick { "\x80", "\xC0\x80", "\xE2\x82", "\xFE", "\xFF\x80", "\xE0\x9F\xBF" } }, 5)
  local lax = random(2) == 1
  return try(pick { utf8.len, utf8.codepoint, utf8.offset }, subject, optional(position), optional(position), lax)
    .. try(all_codes, subject, lax) .. try(utf8.char, random(0, 1 << random(32)), optional(integer) or 65)
end

-- The list itself, or a stand-in that records every access.
local function disguise(list, log)
  local choice = random(4)
  if choice > 2 then return list end
  if choice == 2 then return setmetatable(list, { __index = function(_, key) return -key end }) end
  return setmetatable({}, {
    __len = function() return #list end,
    __index = function(_, key) log[#log + 1] = key; return list[key] end,
    __newindex = function(_, key, value) log[#log + 1] = key .. "="; list[key] = value end,
  })
end

local function contents(list)
  local parts = {}
  for i = -9, 40 do parts[#parts + 1] = rawget(list, i) and i .. "=" .. rawget(list, i) or nil end
  return concat(parts, ",")
end

function cases.table()
  local list, other, log = {}, { unpack({ "x", "y", "z" }, 1, random(0, 3)) }, {}
  for i = 1, pick { random(0, 8), random(0, 20) } do list[i] = pick { i * 10, "s" .. i, i / 2 } end
  local subject, choice = disguise(list, log), random(6)
  local function near() return random(-2, 10) end
  local result = choice == 1 and try(table.insert, subject, "new")
    or choice == 2 and try(table.insert, subject, position(), "new")
    or choice == 3 and try(table.remove, subject, optional(position))
    or choice == 4 and try(table.move, subject, near(), near(), near(), optional(function() return disguise(other, log) end))
    or choice == 5 and try(table.unpack, subject, optional(near), optional(near))
    or try(table.concat, subject, optional(word), optional(near), optional(near))
  return result .. " " .. contents(list) .. " " .. contents(other) .. " " .. concat(log, ",")
end

function cases.sort()
  local list, log = {}, {}
  local make = pick { integer, float, word, function() return random(20) end, function() return pick { 1, 1.0, 2, 0.0, -0.0 } end }
  for i = 1, pick { random(0, 6), random(0, 40), random(0, 100) } do list[i] = make() end
  if random(20) == 1 then list[random(#list + 1)] = pick { 0 / 0, "1", 1 } end
  local order = optional(function()
    return pick { function(a, b) return a > b end, function(a, b) return a <= b end,
      function(a, b) return #tostring(a) < #tostring(b) end, function() return random(2) == 1 end }
  end)
  local result = try(table.sort, disguise(list, log), order)
  for i = 1, #list do list[i] = show(list[i]) end
  return result .. " " .. concat(list, ",") .. " " .. concat(log, ",")
end

-- Only the functions whose results are exact.
function cases.math()
  local name = pick { "abs", "ceil", "floor", "fmod", "frexp", "ldexp", "max", "min", "modf", "sqrt", "tointeger",
    "type", "ult", "deg", "rad", "random" }
  local function operand() return pick { integer, integer, float, float, anything } () end
  local second = name == "ldexp" and random(-1200, 1200) or operand()
  return name .. " " .. try(math[name], unpack({ operand(), second }, 1, random(2)))
end

math.randomseed(SEED)
for _ = 1, COUNT do print(cases[SUBJECT]()) end
