-- Damages valid chunks, as text or as dumps by MODE, and runs those that still load.
local random = math.random
local function pick(list) return list[random(#list)] end

local samples = {
  [[local t, sum = { 1, 2.5, "3", x = true, [{}] = 0, ... }, 0
    for i = 1, #t do sum = sum + t[i] * 2 // 1 % 7 - i ^ 2 end
    for i = 3.0, 1, -1 do t[#t + 1] = i .. "x" .. sum end
    for key, value in pairs(t) do t[key] = value ~= nil and key or not value end
    for _, value in ipairs(t) do sum = sum + (value & 3 | 4 ~ ~5 << 1 >> 2) end
    return sum, -sum, sum < 3, sum >= 2.5, "\65\x41\u{41}\z  ", 0x1p4, 1e3]],
  [[local count = 0
    local function counter(step, ...)
      local rest = { ... }
      return function(...) count = count + step + select("#", ...); return count, rest[1], ... end
    end
    local bump, list = counter(2, "a", "b"), {}
    for i = 1, 3 do local n = i; list[i] = function() n = n + i; return bump(n) end end
    local function down(n, ...) if n == 0 then return ... end return down(n - 1, n, ...) end
    return down(3, list[1](), list[2]())]],
  [[local Point = {}
    Point.__index = Point
    function Point.new(x, y) return setmetatable({ x = x, y = y }, Point) end
    function Point:__add(other) return Point.new(self.x + other.x, self.y + other.y) end
    function Point:__lt(other) return self.x < other.x end
    function Point:__concat(other) return "p" end
    function Point:__call(a) return a end
    function Point:__close() closed = self end
    function Point:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end
    do local a <close>, b <const> = Point.new(1, 2), Point.new(3, 4)
      result = (a + b):length() .. a .. tostring(a < b) .. a(1) end
    for _ in next, { 1 }, nil, Point.new(0, 0) do break end
    return result]],
  [=[local n, text = 0, [[long]] --[[ comment ]]
    repeat local m = n + 1; n = m until m > 3
    while n > 0 do n = n - 1; if n == 2 then goto next elseif n == 1 then break else text = text:upper() end ::next:: end
    local step = coroutine.wrap(function(a) local b = coroutine.yield(a, pcall(error, {})); return b end)
    local a, b, c = step(1)
    a, b, text = b, a, text:rep(2)
    return step(a), table.unpack({ a, b, c })]=],
}
if _VERSION >= "Lua 5.5" then
  samples[5] = [[global select, total; global<const> *
    local function f(first, ...rest) return rest[1], rest.n, ... end
    local function g(...rest) rest[1] = 5; return rest, ... end
    global function h() total = select("#", f(1, 2, 3), g(4)) end
    return h()]]
end

local tokens = {}
for token in ([[and break do else elseif end false for function global goto if in local nil not or
  repeat return then true until while + - * / // % ^ # & ~ | << >> == ~= <= < = ( ) { } [ ] :: ; : , .
  .. ... <const> <close> _ENV x n 0 1e308 0x 9223372036854775807 " ' \ \u{ [=[ ]=] -- --[=[]]):gmatch "%S+" do
  tokens[#tokens + 1] = " " .. token .. " "
end

local function damage_text(text)
  local other, at = pick(samples), random(#text + 1)
  if random(4) > 1 then at = text:find("%s", at) or at end
  local from = random(#other)
  local inserted = pick { "", pick(tokens), pick(tokens), pick(tokens):rep(random(300)),
    (pick(tokens) .. pick(tokens)):rep(random(300)), string.char(random(0, 255)), other:sub(from, from + random(60)) }
  return text:sub(1, at - 1) .. inserted .. text:sub(at + pick { 0, 0, 1, random(20) })
end

local function damage_dump(dump)
  local at = random(math.min(32, #dump), #dump)
  local old = dump:byte(at)
  local new = pick { old + 1, old - 1, old ~ 1 << random(0, 7), random(0, 12), random(0, 80), random(0, 255), 255 }
  return dump:sub(1, at - 1) .. string.char(new & 255) .. dump:sub(at + (random(20) == 1 and random(0, 2) or 1))
end

local function copy(source)
  local result = {}
  for key, value in pairs(source) do result[key] = value end
  return result
end

math.randomseed(SEED)
for _ = 1, 100 do
  local chunk = pick(samples)
  if MODE == "b" then chunk = string.dump(assert(load(chunk)), random(3) > 1) end
  for _ = 1, pick { 1, 1, 2, 4 } do chunk = (MODE == "b" and damage_dump or damage_text)(chunk) end
  local environment = { math = copy(math), table = copy(table), coroutine = copy(coroutine), pairs = pairs,
    ipairs = ipairs, next = next, select = select, setmetatable = setmetatable, tostring = tostring, pcall = pcall, error = error }
  local loaded, message = load(chunk, "=damaged", MODE, environment)
  if loaded then
    -- What compiles has to pass the verifier too.
    assert(load(string.dump(loaded), "=again", "b"))
    pcall(loaded, 1, "two")
  else
    assert(type(message) == "string")
  end
end
print "done"
