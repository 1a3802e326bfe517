// Expressions by type. A list is a sequence of numbers that is never empty; a record has numbers in
// x and y; an object is a record of a class; a map has integers under any keys.
import { fits } from "./scope.js";

const words = (text) => text.trim().split(/\s+/);

const literals = {
  integer: words(`0 1 1 2 2 3 5 7 10 (-1) (-2) (-7) 63 64 127 128 (-128) 255 256 1000 65536
    0x7fffffff 0x80000000 (-0x80000000) 0xffffffff 0x100000001 9007199254740993 0x7fffffffffffffff
    0x7ffffffffffffffe math.mininteger math.maxinteger 6364136223846793005`),
  float: words(`0.0 (-0.0) 0.5 1.0 (-1.0) 1.5 (-2.5) 2.0 3.0 0.1 0.25 100.0 1e-7 1e15 1e16 1e100
    5e-324 1.7e308 0x1p31 0x1p53 0x1p63 (-0x1p63) math.huge (-math.huge) math.pi (0/0)`),
  string: [
    ...words(String.raw`"" "a" "b" "x" "abc" "Hello" "10" "-3" "0x1F" "1e2" "2.5" "a\0b" "\255\n"
      "caf\u{e9}" "k=v,key=12" "(a(b)c)" "%d" [[a.b]]`),
    '" 7 "',
    '"a text that is longer than forty bytes, and so is not interned"',
  ],
  boolean: ["true", "false"],
};
const patterns = words(`"%a+" "%d" "." "" "(.)(.)" "^%s*(.-)%s*$" "[^,]+" "(%w+)=(%w+)"
  "%b()" "%f[%w]%w" "()a()" "a*" "b?c-" "(.)%1" "[a-c%d]+$" "%p"`);
const integerFormats = words('"%d" "%5d" "%-5d|" "%05d" "%+d" "%x" "%#X" "%o" "%.3d" "%q" "%s"');
const floatFormats = words('"%g" "%.3f" "%e" "%10.2f" "%.14g" "%a" "%#.0f" "%+.1e" "%q" "%s"');

// In a form, <type> is an expression of that type, $type a variable (the same one each time),
// and «a b» one of those words. A form that needs a missing variable is passed over.
const forms = {
  integer: [
    [14, "(<integer> «+ + - *» <integer>)"],
    [3, "(<integer> «// %» (<integer> | 1))"],
    [3, "(<integer> «// %» «2 3 8 10 -1 -4 1000003»)"],
    [4, "(<integer> «& | ~ << >>» <integer>)"],
    [2, "(<integer> «<< >>» «1 3 32 63 64 -2»)"],
    [2, "(«- ~» <integer>)"],
    [2, "(#<string>)"],
    [2, "(#$list)"],
    [1, "(#<object>)"],
    [2, "($map[<key>] or <integer>)"],
    [1, "math.«max min»(<integer>, <integer>)"],
    [1, "math.abs(<integer>)"],
    [1, "math.fmod(<integer>, <integer> | 1)"],
    [1, "(math.tointeger(<number>) or 0)"],
    [2, "(<string>:byte(<index>) or -1)"],
    [1, "(string.find(<string>, <pattern>, <index>) or 0)"],
    [1, "(utf8.len(<string>) or 0)"],
    [1, 'select("#", <values>)'],
    [1, '(string.unpack("<«i2 I3 i8 b»", string.pack("<i8", <integer>)))'],
  ],
  float: [
    [8, "(<float> «+ - * / // %» <number>)"],
    [5, "(<number> «+ - * /» <float>)"],
    [2, "(<integer> / <integer>)"],
    [2, "(- <float>)"],
    // Other powers may differ between maths libraries in the last bit.
    [1, "(<number> ^ 2)"],
    [1, "((<integer> % 9) ^ (<integer> % 7))"],
    [2, "math.«sqrt abs»(<float>)"],
    [1, "math.fmod(<float>, <number>)"],
  ],
  number: [
    [5, "<integer>"],
    [4, "<float>"],
    [10, "(<number> «+ + - *» <number>)"],
    [2, "(<number> «// %» «2 3 -5 2.5»)"],
    [1, "(- <number>)"],
    [4, "$list[<integer> % #$list + 1]"],
    [2, "($list[<index>] or <number>)"],
    [5, "$record.«x y»"],
    [1, "($record.«z w» or <number>)"],
    [3, "<object>:«get twice»(<number>)"],
    [1, "<object>(<number>)"],
    [2, "math.«max min»(<number>, <number>)"],
    [2, "math.«floor ceil abs»(tame(<number>))"],
    [1, "(math.modf(<number>))"],
    [1, "(tonumber(<string>) or <number>)"],
    [1, '(«"10" "0x10" "1.5" "-2e1"» «+ - *» <number>)'],
  ],
  string: [
    [5, "(<string> .. <string>)"],
    [3, "(<string> .. <integer> .. <string>)"],
    [1, "(tame(<number>) .. <string>)"],
    [1, "(<object> .. <string>)"],
    [3, "<string>:sub(<index>, <index>)"],
    [2, "<string>:«upper lower reverse»()"],
    [1, '<string>:rep(<integer> % 3, «"" "-"»)'],
    [1, "string.char(<integer> & 255)"],
    [1, "utf8.char(<integer> & 0xffff)"],
    [1, "tostring(<key>)"],
    [1, "tostring(<object>)"],
    [1, "type(<any>)"],
    [1, "math.type(<number>)"],
    [1, "string.format(<integerFormat>, <integer>)"],
    [1, "string.format(<floatFormat>, tame(<number>))"],
    [1, 'string.format("%q", <string>)'],
    [1, '(<string>:gsub(<pattern>, «"" "[%0]" "%1" string.upper {a=1,b=false}», 3))'],
    [1, 'tostring(<string>:match(<pattern>) or "none")'],
  ],
  boolean: [
    [8, "(<number> «< <= > >= == ~=» <number>)"],
    [4, "(<integer> «< <= > >= == ~=» <integer>)"],
    [4, "(<integer> % «2 3 7» == «0 1»)"],
    [2, "(<string> «< <= == ~=» <string>)"],
    [2, "(<any> «== ~=» <any>)"],
    [1, "(<object> «< <= > ==» <object>)"],
    [2, "(not <any>)"],
    [4, "(<boolean> «and or» <boolean>)"],
    [1, '(type(<any>) == «"number" "string" "table" "nil"»)'],
    [1, "math.ult(<integer>, <integer>)"],
  ],
  list: [
    [3, "({ <number>, <number>, <number> })"],
    [2, "({ <integer>, <integer> })"],
    [1, "({ <float>, table.unpack($list, 1, math.min(#$list, 20)) })"],
    [1, "({ <number>, string.byte(<string>, 1, 5) })"],
  ],
  record: [
    [3, "({ x = <number>, y = <number> })"],
    [2, "({ y = <number>, x = <number> })"],
    [1, "({ <number>, z = <number>, x = <integer>, y = <float> })"],
    [1, "setmetatable({ x = <number> }, { __index = { y = <number> } })"],
    [2, "<object>"],
  ],
  object: [
    [3, "«Base Derived»:new(<number>, <number>)"],
    [2, "(<object> «+ -» <object>)"],
    [1, "(<number> * <object>)"],
    [1, "(- <object>)"],
  ],
  map: [[1, "({ [<key>] = <integer>, «a x key» = <integer> })"]],
  any: [
    [6, "<number>"],
    [3, "<string>"],
    [3, "<boolean>"],
    [2, "<«list record object»>"],
    [4, "(<any> «and or» <any>)"],
    [1, "(select(«1 2 -1», <any>, <any>))"],
    [1, "$record.«z absent»"],
  ],
};

const leaves = {
  number: "<«integer float»>",
  list: "({ 1, 2.5, 3 })",
  record: "({ x = 1, y = 2 })",
  object: "«Base Derived»:new(1, 0.5)",
  map: "({})",
  any: "«nil nil <boolean> <integer> <float> <string>»",
};

/** Placeholders that are not types. */
const pieces = {
  index: (scope, depth) => fill(scope, "«1 1 2 3 0 -1 -2 <integer>»", depth),
  key: (scope, depth) => fill(scope, "«<string> <integer> tame(<number>) <boolean>»", depth),
  pattern: ({ random }) => random.pick(patterns),
  integerFormat: ({ random }) => random.pick(integerFormats),
  floatFormat: ({ random }) => random.pick(floatFormats),
  values(scope, depth) {
    const several = scope.random.oneOf([
      [3, () => scope.owner.vararg && "..."],
      [3, () => call(scope, (callee) => !callee.impure, depth)],
      [1, () => fill(scope, "table.unpack(<list>, <integer> % 3, 3)", depth)],
      [2, () => expression(scope, "any", depth)],
    ]);
    return scope.random.chance(50) ? several : `${expression(scope, "any", depth)}, ${several}`;
  },
};

/** Completes a form, or gives undefined if it needs a variable that is not in scope. */
export function fill(scope, form, depth = 2) {
  const chosen = form.replace(/«(.*?)»/g, (_, options) => scope.random.pick(words(options)));
  const variables = {};
  for (const [, type] of chosen.matchAll(/\$(\w+)/g)) {
    variables[type] ??= scope.readable(type);
    if (!variables[type]) return undefined;
  }
  return chosen.replace(/\$(\w+)|<(\w+)>/g, (_, variable, kind) => {
    if (variable) return variables[variable];
    return pieces[kind]?.(scope, depth) ?? expression(scope, kind, depth);
  });
}

/** A call of a function in scope that passes the test and fits the budget. */
export function call(scope, test, depth = 1) {
  const callee = scope.find((variable) => variable.type === "function" && test(variable));
  if (!callee || !scope.spend(callee.cost)) return undefined;
  const inner = Math.max(depth - 1, 0);
  const values = callee.parameters.map((type) => expression(scope, type, inner));
  if (depth > 0 && scope.random.chance(callee.vararg ? 80 : 5)) {
    values.push(pieces.values(scope, inner));
  }
  return `${callee.name}(${values.join(", ")})`;
}

function leaf(scope, type) {
  const variable = scope.random.chance(70) && scope.readable(type);
  if (variable) return variable;
  if (leaves[type]) return fill(scope, leaves[type], 0);
  const literal = scope.random.pick(literals[type]);
  return type === "string" ? `(${literal})` : literal;
}

/** One value of the type, safe as an operand. A string or table can also be indexed as it is. */
export function expression(scope, type, depth = 2) {
  const { random } = scope;
  if (depth <= 0 || random.chance(20)) return leaf(scope, type);
  const parenthesised = (text) => text && `(${text})`;
  const suits = ({ impure, results }) => !impure && fits(results[0], type);
  return random.oneOf([
    ...forms[type].map(([weight, form]) => [weight, () => fill(scope, form, depth - 1)]),
    [4, () => parenthesised(call(scope, suits, depth))],
    [
      1,
      () => type !== "boolean" && fill(scope, `(<boolean> and <${type}> or <${type}>)`, depth - 1),
    ],
  ]);
}

/** A value to keep. Strings are cut, or a loop could double one at every turn. */
export function stored(scope, type, depth = 2) {
  const value = expression(scope, type, depth);
  if (type === "string") return `${value}:sub(-60)`;
  return type === "any" ? `cut(${value})` : value;
}
