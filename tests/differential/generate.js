import { stored } from "./expressions.js";
import { createRandom } from "./random.js";
import { Scope } from "./scope.js";
import { generateShifting } from "./shifting.js";
import { statements } from "./statements.js";

// Sums do not depend on order, so even a pure function may add to `seen`.
const opening = `local seen = 0
local function weigh(v) if type(v) == "number" then return math.tointeger(v * 64 // 1) or v > 0 and 3 or 5 end return type(v) == "string" and #v + (v:byte(-1) or 0) or v and 1 or 0 end
local Base, Derived = {}, {}
function Base:new(x, y) return setmetatable({ x = x, y = y }, self) end
function Base:get(n) return self.x + n end
function Base:twice(n) return self:get(n) + self:get(self.y) end
function Base.__add(a, b) return Base:new(a.x + b.x, a.y + b.y) end
function Base.__sub(a, b) return Derived:new(a.x - b.y, a.y - b.x) end
function Base.__mul(n, a) return Base:new(n * a.x, a.y) end
function Base.__unm(a) return Derived:new(-a.x, -a.y) end
function Base.__eq(a, b) return a.x == b.x end
function Base.__lt(a, b) return a.x < b.x end
function Base.__le(a, b) return a.y <= b.y and 1 end
function Base.__len(a) return a.x > 0 and 1 or 2 end
function Base.__call(a, n) return a.y * n end
function Base.__concat(a, b) return type(a) .. type(b) end
function Base.__tostring(a) return "object " .. tame(a.x) end
for key, value in pairs(Base) do Derived[key] = key:find("^__") and value or nil end
Base.__index, Derived.__index = Base, setmetatable(Derived, { __index = Base })
function Derived:get(n) return Base.get(self, n) - self.y end`.split("\n");

/** The statements of the program that a seed stands for. harness.lua gives it its globals. */
export function generate(seed, version) {
  if (seed % 2 === 0) return generateShifting(createRandom(seed));
  const scope = new Scope(createRandom(seed), version);
  const start = ["integer", "float", "number", "string", "list", "object"].map((type) => {
    const value = stored(scope, type, 1);
    return `local ${scope.declare(type)} = ${value}`;
  });
  const body = statements(scope, scope.random.between(6, 18));
  const values = scope.variables.filter(({ type }) => type !== "function");
  return [...opening, ...start, ...body, ...values.map(({ name }) => `out(${name})`), "out(seen)"];
}
