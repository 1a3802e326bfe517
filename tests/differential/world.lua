-- What the programs of shifting.js start with. Each line is a statement that the reducer may drop.
local seen, ticks, up, phase = 0, 0, 1, 0
local function num(v) if type(v) == "table" then return v.x end return v end
local function weigh(v) if type(v) == "number" then return math.tointeger(v * 64 // 1) or v > 0 and 3 or 5 end return type(v) == "string" and #v or v and 1 or 0 end
local function rare(period) ticks = ticks + 1; return phase > 1 and ticks % period == 0 end
local function id(...) return ... end
local function none() end
local function pair(a, b) return b or 0, a end
local function count(...) return select("#", ...) end
local function sum(...) local s = 0 for i = 1, select("#", ...) do s = s + weigh((select(i, ...))) end return s end
local function deep(n) if n == 0 then return 0 end return 1 + deep(n - 1) end
local function pause(v) if coroutine.isyieldable() then return coroutine.yield(v) end return v end
local function drain(f, ...) local co = coroutine.create(f); local ok, v = coroutine.resume(co, ...) while coroutine.status(co) ~= "dead" do ok, v = coroutine.resume(co, v) end return ok, v end
local function locals(level) local s = "" for i = 1, 30 do local k, v = debug.getlocal(level + 1, i) if k and k:find("^%a") then s = s .. k .. weigh(v) end end return s end
local function spy() for level = 2, 5 do local at = debug.getinfo(level, "Slnt") if not at or at.source ~= "=program" then break end out(at.currentline, at.name, at.istailcall, at.extraargs, locals(level), (debug.getlocal(level, -1))) end end
local function poke(v) for i = 1, 30 do if debug.getlocal(2, i) == "a" then debug.setlocal(2, i, v) end end end
local A, B, C, Lazy = {}, {}, {}, {}
local function new(class, x, y) return setmetatable({ x = x, y = y }, class) end
function A:get(n) return self.x + n end
function A:both() return self.x, self.y end
function A:put(n) self.y = n; return self end
function A:via(n) return self:get(n) end
function B:get(n) return A.get(self, n) - self.y end
function C:get(...) return count(...) + self.y, ... end
function C:both() return id(self.y, self.x, 3) end
function A.__add(a, b) return new(A, num(a) + num(b), 1) end
function A.__sub(a, b) return num(a) - num(b) end
function A.__mul(a, b) return new(B, num(a) * num(b), 2) end
function A.__unm(a) return pair(1, -a.x) end
function A.__eq(a, b) return a.x == b.x and 0 end
function A.__lt(a, b) return num(a) < num(b) end
function A.__le(a, b) if num(a) <= num(b) then return id(1) end end
function A.__len(a) return a.y end
function A.__call(self, n, ...) return self.x + (n or 0), ... end
function A.__concat(a, b) return type(a) .. type(b) end
for key, value in pairs(A) do if key:find("^__") then B[key], C[key], Lazy[key] = value, value, value end end
A.x, A.y, A.z, A.__index, B.__index, C.__index = 7, 8, 9, A, setmetatable(B, { __index = A }), setmetatable(C, { __index = B })
function Lazy.__index(_, key) return A[key] end
function Lazy.__newindex(t, key, value) seen = seen + 1; if key ~= "x" then rawset(t, key, value) end end
local function reclass(t) for _ = 1, 1 do setmetatable(t, getmetatable(t) == A and C or A) end end
local function crowded(t) for i = 1, 70 do t["k" .. i] = i end return t end
local function adder(k) return function(n) return (n or 0) + k end end
local function counter() local c = 0; return function(n) c = c + 1; return c, n end end
local Ns = { 1, 2, 7, -3, 0, 40, 1.5, -0.25, 2.0, 1 << 53, math.maxinteger, math.mininteger, 1e100 }
local Os = { new(A, 1, 2), new(A, 3, 4), new(B, 5, 6), new(C, 1.5, 2), new(A, nil, 1), setmetatable({ y = 1, x = 2 }, B), setmetatable({ z = 1, x = 2 }, C), setmetatable({}, A), setmetatable({ w = 1, y = 3 }, Lazy), new(Lazy, 2, 2), crowded(new(A, 4, 5)), setmetatable({ 1, x = 2 }, { __index = { get = A.get, y = 1, z = 2, both = A.both, put = A.put, via = A.get } }) }
local Vs = { 1, 2, 0.5, Os[1], 3, Os[3], Os[4], -1.5, Os[9] }
local Fs = { adder(1), adder(2.5), counter(), counter(), pair, id, count, sum, math.abs, math.floor, math.max, Os[1], Os[4], pause, function(...) return Os[2](...) end, function(n) return math.abs(n) end }
local Ls = { { 1, 2, 3 }, { 4, 5, 6, 7, 8 }, { 1.5, 2.5, 3 }, crowded({ 3, 2, 1 }), setmetatable({ 1, 2, 3 }, {}), setmetatable({ 1, 2, 3 }, { __len = function() return 2 end }), setmetatable({ 9, 8, 7 }, { __newindex = rawset, __index = function(_, i) return i == 4 and 4 or nil end }) }
local Ss = { "x", "y", "z", "hello", "12", ("long"):rep(12), "" }
local As = { 1, "x", 2.5, true, false, Os[1], Os[2], id, rawequal, Ls[1], 1.0, ("long"):rep(12), nil }
local held, step, kept, shelf = Os[2], Fs[1], { 1 }, { { 2 } }
scale, config = Fs[2], { rate = 2, apply = pair, link = { 3 } }
