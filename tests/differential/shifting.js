// Programs that provoke speculation: small hot functions whose arguments keep to one kind for a
// while and then vary, in a world (world.lua) whose classes, globals and upvalues change under them.
import { readFileSync } from "node:fs";

const world = readFileSync(new URL("world.lua", import.meta.url), "utf8")
  .trim()
  .split(/\r?\n/);
const split = (text) => text.trim().split(/\s*(?:\n| \| )\s*/);

// $N is a number, $V a number or an object with operators, $O an object, $F something to call,
// $L a list, $S a string, $A anything, $B a condition, $M any number of numbers, $C a call of an
// earlier function. $n, $o and so on are variables.
const leaves = {
  N: split("a | a | b | b | up | 1 | 2 | 3 | 0.5 | -1 | config.rate | o.x | p.y"),
  V: split("v | v | a | o"),
  O: split("o | o | p | p | held"),
  F: split("f | f | step | scale | config.apply | pair"),
  L: ["l"],
  S: split('s | s | "x" | "hello"'),
  A: split("x | x | a | o | s | nil | true | v"),
  B: split("x | a < b | a == 1 | rare(7) | phase > 3"),
  M: split("a | a, b | ... | ... | b, ..."),
  C: ["pair(a, b)"],
};
const forms = {
  N: split(`
    ($N + $N) | ($N - $N) | ($N * $N) | ($N / 4) | ($N // 3) | ($N % 5) | (- $N) | (weigh($A) & 7)
    $O.x | $O.y | $O.z | ($O.w or 1) | ($O[$S] or 2) | ($O:get($N)) | ($O:via($N)) | ($O:both())
    ($F($N)) | ($F($N, $M)) | weigh($C) | weigh($C) | num($V) | #$L | #$S | $L[1] | ($L[weigh($N) % 5] or 0)
    count($M) | sum($M) | select("#", $M) | (select(2, $N, $N, $M)) | (select(weigh($N) % 2 + 1, 1, 2, ...))
    select("#", ...) | ((select(weigh(a) % 3 + 1, ...)) or 0) | ($B and $N or $N) | #{ $M } | #type($A)
    math.floor($N) | math.abs($N) | math.max($N, $N) | math.min($N, $M) | ($S:byte(weigh($N) % 3) or 0)
    (rawget($O, $S) or 0) | (tonumber($A) or 0) | (function() return a - b end)() | weigh(#$O)`),
  V: split("($V + $V) | ($V - $V) | ($V * $N) | ($N * $V) | (- $V) | (2 + $V) | ($B and $V or $V)"),
  O: split(`
    new(A, $N, $N) | new(C, $N, $N) | $O:put($N) | ($B and $O or $O) | (id($O)) | assert($O)
    setmetatable({ y = $N }, getmetatable($O)) | setmetatable({ x = $N, z = $N }, B)`),
  F: split("adder($N) | ($B and $F or $F) | (function(...) return $N, ... end) | Os[1] | id"),
  L: split("({ $N, $N, $N }) | ({ $N, $N, $N, $M }) | l | l"),
  S: split(
    'cut($S .. $S) | $S:sub(1, weigh($N) % 3) | type($A) | tostring($S .. "") | ($O .. "x")',
  ),
  A: split("$N | $O | $S | ($B) | $F | (none()) | $O.w | ($A or $A) | ($A and $A)"),
  B: split(`
    $N < $N | $N <= $N | $N == $N | $N > 1 | $V < $V | $V >= $V | $V > 1 | 2 <= $V | $V == $V | $O ~= $O | $A == $A
    $S == $S | $S < $S | not ($B) | ($B and $B) | ($B or $B) | $A | rawequal($A, $A) | $A == nil
    type($A) == "number" | getmetatable($O) == A`),
  M: split(`
    $N | $N, $M | $O:both() | $O:get($N) | $F($N, $M) | id($M) | pair($N, $N) | none() | $C
    select(2, $N, $M) | table.unpack($L, 1, 2) | ($B and pair or id)($N)`),
};
const actions = split(`
  a = $N | b = $N | a = $N | a, b = b, a | o, p = p, o | o = $O | p = $O | v = $V | f = $F | s = $S | x = $A
  do local c, d = $M; a, b = c or 0, d or 1 end | seen = seen + weigh($A) | seen = seen + sum($M) | $C
  o.x = $N | p.y = $N | o.z = $N | p.w = $N | o.w = nil | p.z = nil | o[$B and "w" or "z"] = $N
  l[weigh($N) % 3 + 1] = $N | do table.insert(l, $N); b = table.remove(l) or 0 end | up = $N | config.rate = $N
  do local t = {}; t.x = $N; t.y = $N; o = setmetatable(t, B) end | a = pause($N)
  do local k = $N; f = function(n) k = k + 1; return k + n end end | x = pcall($F, $M)
  do local _ <close> = setmetatable({}, { __close = function() seen = seen + 1 end }); a = $N end`);
// Each reads what it stored a call ago, which a collection must have kept.
const keepers = split(`
  a, held.link = (held.link or Ns)[1], { $N } | a, config.link = config.link[1], { $N } | a, kept = kept[1], { $N }
  a, shelf[1] = shelf[1][1], { $N } | a, shelf[s] = (shelf[s] or Ns)[1], { $N } | a, o.link = (o.link or Ns)[1], { $N }`);
// A change goes between two of the same probe, so that what the first has checked no longer holds.
const probes = split(`
  seen = seen + weigh(t:get(1)) | seen = seen + weigh(t.z) | seen = seen + weigh(t.w) + weigh(t.y) | t.w = a
  seen = seen + weigh(t.x) | seen = seen + (getmetatable(t) == A and 1 or 0) | seen = seen + weigh(t - 1)`);
const subjects = split(
  "o | new(A, a, 1) | setmetatable({ x = a, y = 2 }, B) | { x = 1, get = A.get }",
);
const changes = split(`
  setmetatable(t, B) | setmetatable(t, $B and A or Lazy) | reclass(t) | reclass(p) | pcall(reclass, t) | t.z = $N
  p.w = $N | id(t).w = 1 | t[$B and "w" or "z"] = $N | rawset(t, "z", $N) | t[1.5] = 1 | t.y = nil | t = $O`);
const upsets = split(`
  spy() | spy() | poke($N) | deep(300) | collectgarbage("step") | collectgarbage() | error("stop", 2) | a = a + nil
  held = $O | step = adder($N) | scale = counter() | config.apply = id | config = { rate = 3, apply = count, link = Ns }
  A.get = function(self, n) return n - self.y end | B.get = nil | C.via = C.get | rawset(o, "get", C.get)
  A.z = $N | B.z = $N | B.z = nil | o.x = nil | setmetatable(o, C) | setmetatable(p, Lazy) | crowded(o) | crowded(B)
  B.__index = A | C.__index = Lazy.__index | A.__newindex = Lazy.__newindex | setmetatable(C, { __index = A })
  A.__add = A.__sub | B.__lt = A.__le | A.__call = C.get | B.__eq = nil | A.__metatable = nil
  math.abs = math.ceil | math.max = math.min | select = function(...) return _G.select(...) end
  debug.setupvalue(Fs[1], 1, $N) | debug.upvaluejoin(Fs[3], 1, Fs[4], 1) | a = 0.5 | a = 1 | v = o`);
const blocks = split(`
  if $B then | if $B then | if not ($B) then a = $N else | for _ = 1, 3 do | for i = 10, 1, -1 do b = i;
  for i = 1, 2, 0.5 do a = a + i; | for _, e in ipairs({ $N, $M }) do b = e; | for i, e in ipairs(l) do if i > 3 then break end a = e;
  for _, e in pairs({ x = $N }) do a = e; | for _ in upto, 3, 0 do | for i = 1, 4 do if $B then break end`);
const endings = split("$N | $N | $M | $M | $F($N, $M) | $O:get($N) | $C | a, b | num($V)");
const parameters = { a: "N", b: "N", o: "O", p: "O", v: "V", f: "F", l: "L", s: "S", x: "A" };
const poolSizes = { N: 13, O: 12, V: 9, F: 16, L: 7, S: 7, A: 13 };
/** The most statements that one call may run. */
const BUDGET = 60;

class Writer {
  /** The functions so far, each with what a call of it costs. */
  functions = [];
  cost = 0;
  turns = 1;

  constructor(random) {
    this.random = random;
  }

  fill(form, depth) {
    return form.replace(/\$([A-Z])/g, (_, type) => this.expression(type, depth));
  }

  expression(type, depth) {
    if (type === "C") return this.call();
    const isLeaf = depth <= 0 || this.random.chance(35);
    const text = this.fill(this.random.pick((isLeaf ? leaves : forms)[type]), depth - 1);
    return type === "S" && text.startsWith('"') ? `(${text})` : text;
  }

  call() {
    const affordable = this.functions.filter(({ cost }) => this.cost + cost * this.turns < BUDGET);
    if (affordable.length === 0) return leaves.C[0];
    const { name, takes, cost } = this.random.pick(affordable);
    this.cost += cost * this.turns;
    const values = takes.map((parameter) => this.expression(parameters[parameter], 0));
    if (this.random.chance(40)) values.push(this.expression("M", 0));
    return `${name}(${values.join(", ")})`;
  }

  statement(depth) {
    const { random, turns } = this;
    this.cost += turns;
    if (random.chance(15)) {
      return `if rare(${random.between(5, 90)}) then ${this.fill(random.pick(upsets), 0)} end`;
    }
    if (random.chance(8)) return this.fill(random.pick(keepers), 1);
    if (random.chance(15)) {
      const probe = random.pick(probes);
      const head = random.pick(["do", "for _ = 1, 2 do"]);
      const body = [probe, this.fill(random.pick(changes), 0), probe];
      return { open: `do local t = ${random.pick(subjects)}; ${head}`, body, close: "end end" };
    }
    if (depth === 0 || this.cost > BUDGET || random.chance(65)) {
      return this.fill(random.pick(actions), 2);
    }
    const head = random.pick(blocks);
    this.turns *= head.startsWith("for") ? 4 : 1;
    const block = { open: this.fill(head, 1), body: this.body(1, 3, depth - 1), close: "end" };
    this.turns = turns;
    return block;
  }

  body(least, most, depth) {
    return Array.from({ length: this.random.between(least, most) }, () => this.statement(depth));
  }

  /** Takes the variables that its body mentions, so that many are small enough to be inlined. */
  function(isSmall) {
    this.cost = 1;
    const body = isSmall ? this.body(0, 1, 1) : this.body(2, 6, 2);
    const close = `return ${this.fill(this.random.pick(endings), isSmall ? 1 : 2)} end`;
    const text = JSON.stringify([body, close]);
    const takes = Object.keys(parameters).filter((it) => RegExp(`(?<!\\w)${it}\\b`).test(text));
    const name = `f${this.functions.length}`;
    const list = text.includes("...") ? [...takes, "..."] : takes;
    this.functions.push({ name, takes, cost: this.cost });
    return { open: `local function ${name}(${list.join(", ")})`, body, close };
  }

  /** One value of a pool until some phase, and then one other or several in turn. */
  argument(type) {
    const { between, chance } = this.random;
    const size = poolSizes[type];
    const [first, later] = [between(1, chance(60) ? 4 : size), between(0, size)];
    const index = `(i % ${between(1, chance(70) ? 4 : size)} * ${between(1, 3)} + ${later}) % ${size} + 1`;
    const value = `${type}s[phase < ${between(0, 9)} and ${first} or ${index}]`;
    return chance(10) ? `(phase > 5 and As[i % ${type === "L" ? 5 : 12} + 1] or ${value})` : value;
  }

  /** A hot loop that calls one of the last functions. */
  driver() {
    const { name, takes } = this.random.pick(this.functions.slice(-3));
    const values = [...takes.map((it) => this.argument(parameters[it])), this.argument("N")];
    const run = this.random.pick([
      `out(pcall(${name}, ${values.join(", ")}))`,
      `out(pcall(function() return sum(${name}(${values.join(", ")})) end))`,
      `out(drain(${name}, ${values.join(", ")}))`,
    ]);
    return { open: "for i = 1, HOT do phase = i * 8 // HOT", body: [run], close: "end" };
  }
}

export function generateShifting(random) {
  const writer = new Writer(random);
  const small = Array.from({ length: random.between(2, 5) }, () => writer.function(true));
  const large = Array.from({ length: random.between(1, 3) }, () => writer.function(false));
  const drivers = Array.from({ length: 2 }, () => writer.driver());
  return [...world, ...small, ...large, ...drivers, "out(seen, ticks, up)"];
}
