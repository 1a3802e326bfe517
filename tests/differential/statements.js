// A statement is a line of text, or { open, body, close }. Whatever makes a block end is in `open`
// and `close`, so that the reducer can drop any statement or unwrap any block.
import { call, expression, fill, stored } from "./expressions.js";
import { BUDGET, fits, HOT_TURNS } from "./scope.js";

const MAX_DEPTH = 4;
const types = `integer integer integer float float number number number string string boolean any
  list record object map`.split(/\s+/);

const someTypes = ({ random }, least, most) =>
  Array.from({ length: random.between(least, most) }, () => random.pick(types));
const storedList = (scope, list) => list.map((type) => stored(scope, type)).join(", ");
const oneForm = (forms) => (scope) => fill(scope, scope.random.pick(forms));

/** Adds a variable to the program's checksum, or calls a function, so that little code is dead. */
function use(scope, variable) {
  const { name, type, impure } = variable;
  if (type === "integer") return `seen = seen + ${name}`;
  if (type !== "function") return `seen = seen + weigh(${name})`;
  const hot = scope.turns === 1 && variable.cost * HOT_TURNS <= BUDGET && scope.random.chance(50);
  const place = scope.block({ turns: hot ? HOT_TURNS : scope.turns });
  const counter = hot && place.declare("integer", { writable: false });
  const text = (scope.owner.impure || !impure) && call(place, (it) => it === variable, 2);
  if (!text) return ";";
  const line = `do local a, b, c = ${text}; seen = seen + weigh(a) - weigh(b) + 2 * weigh(c) end`;
  return hot ? { open: `for ${counter} = 1, HOT do`, body: [line], close: "end" } : line;
}

export function statements(scope, count = scope.random.between(1, 4)) {
  const known = scope.variables.length;
  const body = Array.from({ length: count }, () => statement(scope));
  const used = scope.variables.slice(known).filter(() => scope.random.chance(85));
  return [...body, ...used.map((variable) => use(scope, variable))];
}

function declaration(scope) {
  const { random } = scope;
  const list = someTypes(scope, 1, random.chance(80) ? 1 : 3);
  const values = storedList(scope, list);
  if (scope.depth === 0 && random.chance(25)) {
    const keyword = scope.version === "5.5" && random.chance(20) ? "global *; global " : "";
    return `${keyword}${list.map((type) => scope.declare(type)).join(", ")} = ${values}`;
  }
  const names = list.map((type) =>
    random.chance(10) ? `${scope.declare(type, { writable: false })} <const>` : scope.declare(type),
  );
  return `local ${names.join(", ")} = ${values}`;
}

function assignment(scope) {
  const target = scope.writable();
  if (!target) return undefined;
  const { name, type } = target;
  const other =
    scope.random.chance(15) && scope.writable((it) => it !== target && it.type === type);
  if (other) return `${name}, ${other.name} = ${other.name}, ${stored(scope, type)}`;
  if (fits(type, "number") && scope.random.chance(60)) {
    return fill(scope, `${name} = ${name} «+ + - *» <${type}>`);
  }
  return `${name} = ${stored(scope, type, 3)}`;
}

const mutation = oneForm([
  "$record.«x y» = <number>",
  "$record.x, $record.y = $record.y, $record.x + <number>",
  "$record.«z w» = «nil <number>»",
  "rawset($record, «'x' 'z'», <number>)",
  "$list[<integer> % #$list + 1] = <number>",
  "if #$list < 200 then $list[#$list + 1] = <number> end",
  "if #$list < 200 then table.insert($list, «1 #$list», <number>) end",
  "if #$list > 1 then $list[#$list] = nil end",
  "if #$list > 1 then out(table.remove($list, «1 #$list»)) end",
  "table.move($list, 2, #$list, 1)",
  "$map[<key>] = «nil <integer> <integer>»",
]);

/** Breaks something that compiled code may have assumed. */
const upheaval = oneForm([
  "setmetatable($object, «Base Derived»)",
  "function «Base Derived»:get(n) return n «+ - *» «1 0.5 self.y» end",
  "Derived.get = nil",
  "$object.get = function(_, n) return n «+ *» «2 2.5» end",
  "Base.z = «nil <number>»",
  "Derived.__add = Base.__«add sub»",
  "Derived.__index = function(_, key) return Derived[key] end",
  "math.floor, math.ceil = math.ceil, math.floor",
  "math.max, math.min = math.min, math.max",
  "for n = 1, 40 do $record['k' .. n] = n end",
  "collectgarbage('step')",
]);

const output = oneForm([
  "out(<any>)",
  "out(<number>, <integer>)",
  "out(<values>)",
  "out($number)",
  "out($any, <string>)",
]);

const libraryUse = oneForm([
  "out(string.«find match»(<string>, <pattern>, <index>))",
  "out(string.gsub(<string>, <pattern>, function(a, b) return b or a .. $integer end))",
  "for a, b in string.gmatch(<string>, <pattern>) do out(a, b) end",
  "out(table.concat(<list>, <string>))",
  "out(table.pack(<values>).n)",
  "do local t = { <integer>, <integer>, <integer>, <integer> }; table.sort(t«,nil ,function(a,b)return(a>b)end»); out(t) end",
  "do local sum = 0; for _, v in «pairs($map) next,$map» do sum = sum + v end; out(sum) end",
  "out(tonumber(<string>, «2 10 16 36»))",
  "out(string.pack('«<i8 >i8 !4bXi4j»', <integer> % 100, <integer>))",
  "out(load('return ' .. string.format('%q', <key>))())",
]);

/** May well raise an error, whose text is then compared. */
const gamble = oneForm([
  "out($any «+ - * / // % & | ~ << >> < <= > >= ..» <any>)",
  "out(<any> «+ // % & << < >= ..» $any)",
  "out(<integer> «// %» (<integer> % 3))",
  "out(<number> «& | >>» $number)",
  "out(«- ~ #»$any)",
  "out($any.«x absent»«.y .x ()»)",
  "out($any:«get absent len»(1))",
  "out($record.«x z absent» «+ .. < &» $any)",
  "out(«undefined $any»(1))",
  "({})[<any>] = 1",
  "for _ = «1 1 $any», «2 nil {}», «1 0 $boolean» do break end",
  "out(math.«floor abs sqrt tointeger type ult max»(tame(<any>), tame(<any>)))",
  "out(string.«len byte sub upper char»(tame(<any>), tame(<any>)))",
  "out(«select rawlen rawget rawequal tonumber utf8.char utf8.len»(tame(<any>), tame(<any>)))",
  "out(string.format(«<integerFormat> <floatFormat>», <key>))",
  "if <boolean> then error(<any>, «0 1 2») end",
  "out(assert(<any>, <string>))",
  "do local plain <«close» > = <«boolean number»> end",
]);

function branch(scope) {
  const arm = (open) => ({ open, body: statements(scope.block()), close: "end" });
  if (scope.random.chance(50)) return arm(fill(scope, "if <«boolean boolean any»> then"));
  const first = assignment(scope) ?? "";
  return arm(
    `${fill(scope, "if <boolean> then")} ${first} ${fill(scope, "«else elseif(<boolean>)then»")}`,
  );
}

/** Happens once or twice, late in a hot loop. */
function surprise(scope) {
  if (!scope.loop?.counter) return undefined;
  const { random } = scope;
  const rare = scope.block({ turns: Math.ceil((2 * scope.turns) / HOT_TURNS), loop: undefined });
  const retype = () => {
    const target = rare.writable(({ type }) => type === "number" || type === "any");
    return target && `${target.name} = ${stored(rare, target.type, 1)}`;
  };
  const change = random.oneOf([
    [4, retype],
    [4, () => scope.owner.impure && upheaval(rare)],
    [2, () => scope.owner.impure && replacement(rare)],
    [2, () => scope.guarded && scope.owner.impure && gamble(rare)],
    [2, () => statement(rare)],
  ]);
  const open = fill(scope, `if ${scope.loop.counter} == HOT - «1 3 HOT//4» then`);
  return { open, body: [change], close: "end" };
}

function loopBody(inner) {
  const label = inner.newName("continue");
  inner.loop = { ...inner.loop, label };
  const block = inner.block({ depth: inner.depth });
  const body = statements(block);
  if (inner.loop.counter) {
    const update = [assignment(block) ?? ";", surprise(block)];
    const watched = block.writable();
    body.push(...update, watched ? use(block, watched) : ";");
  }
  return [{ open: "do", body, close: "end" }, `::${label}::`];
}

function loop(scope) {
  const { random } = scope;
  const hot = scope.turns * HOT_TURNS <= BUDGET && random.chance(50);
  const turns = scope.turns * (hot ? HOT_TURNS : 4);
  if (turns > BUDGET) return undefined;
  const inner = scope.block({ turns });
  const declare = (type) => inner.declare(type, { writable: false });
  const i = declare("integer");
  inner.loop = { counter: hot ? i : undefined };
  const limit = hot ? "HOT" : random.between(1, 4);
  const counted = [
    [5, () => [`for ${i} = 1, ${limit} do`, "end"]],
    [2, () => [`do local ${i} = 0 while ${i} < ${limit} do ${i} = ${i} + 1`, "end end"]],
    [1, () => [`do local ${i} = 0 repeat ${i} = ${i} + 1`, `until ${i} >= ${limit} end`]],
    [1, () => [`for ${i} in upto, ${limit}, 0 do`, "end"]],
    [1, () => [`for ${i} in coroutine.wrap(yield_upto), ${limit} do`, "end"]],
  ];
  const header = (form) => [fill(scope, form), "end"];
  const edges = "3,1,-1 1,0 1,3.5 math.maxinteger-2,math.maxinteger math.mininteger+4,-1e300,-2";
  const short = [
    [2, () => header(`for ${i} = «${edges}» do`)],
    [1, () => header(`for ${declare("float")} = «0.5,2,0.5 1.0,3 1,0,-0.3» do local ${i} = 1`)],
    [
      3,
      () =>
        header(`for ${i}, ${declare("number")} in ipairs(<list>) do if ${i} > 4 then break end`),
    ],
  ];
  const [open, close] = random.oneOf(hot ? counted : [...counted, ...short]);
  return { open, body: loopBody(inner), close };
}

function backwardGoto(scope) {
  if (scope.turns * 3 > BUDGET) return undefined;
  const [label, n] = [scope.newName("again"), scope.newName("n")];
  return {
    open: `do local ${n} = 0 ::${label}:: ${n} = ${n} + 1`,
    body: statements(scope.block({ turns: scope.turns * 3 })),
    close: `if ${n} < 3 then goto ${label} end end`,
  };
}

function returnStatement(scope) {
  const { results, impure } = scope.owner;
  if (!results) return fill(scope, "return <values>");
  const same = (callee) => (impure || !callee.impure) && `${callee.results}` === `${results}`;
  return `return ${(scope.random.chance(40) && call(scope, same)) || storedList(scope, results)}`;
}

function exit(scope) {
  const way = scope.random.oneOf([
    [2, () => scope.loop && "break"],
    [3, () => scope.loop && `goto ${scope.loop.label}`],
    [2, () => (scope.owner.results || scope.owner.caller) && returnStatement(scope)],
    [1, () => ";"],
  ]);
  // A hot loop should get hot first.
  const late = scope.loop?.counter && !way.startsWith("goto");
  const condition = late ? `${scope.loop.counter} > HOT - 3 and <boolean>` : "<boolean>";
  return way !== ";" && `${fill(scope, `if ${condition} then`)} ${way} end`;
}

function parameterList(inner, { parameters, vararg }) {
  const names = parameters.map((type) => inner.declare(type));
  const named = inner.version === "5.5" && inner.random.chance(40);
  if (vararg) names.push(named ? "...rest" : "...");
  const prologue = vararg && named ? ` local ${inner.declare("any")} = cut(rest[rest.n])` : "";
  return `(${names.join(", ")})${prologue}`;
}

function definition(scope) {
  const { random } = scope;
  const signature = {
    parameters: someTypes(scope, 0, 3),
    results: random.chance(50) ? [random.pick(["integer", "number"])] : someTypes(scope, 1, 3),
    impure: scope.owner.impure && random.chance(40),
    vararg: random.chance(25),
  };
  const inner = scope.function(signature);
  const parameters = parameterList(inner, signature);
  const body = statements(inner, random.between(0, 3));
  const close = `${returnStatement(inner)} end`;
  const name = scope.declare("function", { ...signature, cost: inner.owner.cost + 1 });
  const keyword = scope.depth === 0 && random.chance(25) ? "" : "local ";
  return { open: `${keyword}function ${name}${parameters}`, body, close };
}

/** Gives a function's name a new closure, which outlives its block. It calls nothing. */
function replacement(scope) {
  const callee = scope.find(({ type }) => type === "function");
  if (!callee) return undefined;
  const inner = scope.function({ results: callee.results, vararg: callee.vararg });
  inner.variables = inner.variables.filter(({ type }) => type !== "function");
  return `${callee.name} = function${parameterList(inner, callee)} ${returnStatement(inner)} end`;
}

function recursion(scope) {
  if (!scope.spend(20)) return undefined;
  const inner = scope.function({});
  inner.variables = inner.variables.filter(({ type }) => type !== "function");
  const [f, n, sum] = [scope.newName("f"), inner.declare("integer"), inner.declare("number")];
  const step = fill(inner, `«${f}(${n}-1,${sum}+<number>) <number>+${f}(${n}-1,${sum})»`);
  const start = expression(scope, "number");
  return `local function ${f}(${n}, ${sum}) if ${n} <= 0 then return ${sum} end return ${step} end local ${scope.declare("number")} = ${f}(20, ${start})`;
}

function callStatement(scope) {
  const text = call(scope, () => true, 2);
  return text && (scope.random.chance(70) ? `out(${text})` : text);
}

function protectedCall(scope) {
  const inner = scope.immediate({ vararg: true }, { guarded: true });
  const body = [...statements(inner, scope.random.between(0, 3)), gamble(inner) ?? ""];
  const [name, handler] = scope.random.pick([
    ["pcall", ""],
    ["xpcall", " function(problem) out('handler'); return problem end,"],
  ]);
  const close = `end,${handler} ${fill(scope, "<values>")}))`;
  return { open: `out(${name}(function(...)`, body, close };
}

function coroutine(scope) {
  const inner = scope.immediate({ yields: true, vararg: true }, { guarded: true });
  const body = [...statements(inner), pause(inner), ...statements(inner)];
  const co = scope.newName("co");
  const resumes = `for n = 1, «1 3 6 HOT» do out(coroutine.resume(${co}, n)); if coroutine.status(${co}) == "dead" then break end end`;
  return {
    open: `do local ${co} = coroutine.create(function(...)`,
    body,
    close: fill(scope, `end) ${resumes} out(coroutine.close(${co})) end`),
  };
}

function pause(scope) {
  const values = fill(scope, "<values>");
  return `local ${scope.declare("integer")} = coroutine.yield(${values})`;
}

function toBeClosed(scope) {
  const action = scope.guarded && scope.random.chance(20) ? "error(<key>)" : "out(problem, <key>)";
  const closer = fill(scope.function({}), `function(_, problem) ${action} end`, 0);
  const open = `do local ${scope.newName("c")} <close> = setmetatable({}, { __close = ${closer} })`;
  return { open, body: statements(scope.block()), close: "end" };
}

/** Compiles a statement that has lost or gained a token, to compare syntax errors. */
function damagedSource(scope) {
  if (scope.depth > 0) return undefined;
  const { random } = scope;
  const tokens = render([statement(scope.block({ depth: 2 }))]).split(/(?<=[ (,\n])/);
  const extra = random.pick(["", "", "end ", ") ", "= ", "'", "1x ", "::", "... ", "local "]);
  tokens.splice(random.between(0, tokens.length - 1), random.between(0, 1), extra);
  return `out(select(2, load([=[${tokens.join("")} ]=], "=damaged")))`;
}

function statement(scope) {
  scope.spend(1);
  const { impure, yields } = scope.owner;
  const nests = scope.depth < MAX_DEPTH;
  // Hot loops are mostly arithmetic and fields, as the compiled tier expects.
  const heavy = scope.turns >= HOT_TURNS ? 1 : 4;
  const choices = [
    [12, declaration],
    [16, assignment],
    [4, exit],
    [3, surprise],
    [1, recursion],
    [8, impure && mutation],
    [2 * heavy, impure && output],
    [heavy, impure && libraryUse],
    [5, impure && callStatement],
    [1, impure && replacement],
    [1, impure && damagedSource],
    [2, impure && scope.guarded && scope.turns < HOT_TURNS && gamble],
    [3, impure && yields && pause],
    [6, nests && branch],
    [scope.depth === 0 ? 16 : 6, nests && loop],
    [1, nests && backwardGoto],
    [2 * heavy, nests && definition],
    [2 * heavy, nests && impure && protectedCall],
    [heavy - 1, nests && impure && coroutine],
    [2, nests && impure && toBeClosed],
  ];
  const allowed = choices.filter(([, make]) => make);
  return scope.random.oneOf(allowed.map(([weight, make]) => [weight, () => make(scope)]));
}

export function render(body, indent = "") {
  const lines = body.map((node) => {
    // A line that starts with a parenthesis would continue the one before.
    if (typeof node === "string") return `${indent}${node.startsWith("(") ? ";" : ""}${node}\n`;
    return `${indent}${node.open}\n${render(node.body, `${indent}  `)}${indent}${node.close}\n`;
  });
  return lines.join("");
}
