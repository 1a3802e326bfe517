import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { expose, float, hostFunction, isLuaTable, multi } from "lunette";
import { describe, expect, test } from "vitest";
import { bytes, failure, open } from "./support.js";

const echoIn = (lua) => (value, options) =>
  lua.runSync("return ...", { args: [value], ...options })[0];
const seeded = { seed: 1, numRuns: 300 };

const wideInteger = fc
  .bigInt(-(2n ** 63n), 2n ** 63n - 1n)
  .filter((n) => !Number.isSafeInteger(Number(n)));
const text = fc.oneof(fc.string({ unit: "binary", maxLength: 60 }), fc.string());
const name = fc.oneof(text, fc.constantFrom("__proto__", "constructor", "1", "length"));
const binary = fc.uint8Array({ maxLength: 60 }).map((tail) => bytes(0xff, ...tail));
const scalar = fc.oneof(fc.boolean(), fc.double(), fc.maxSafeInteger(), wideInteger, text, binary);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof({ maxDepth: 4 }, scalar, tie("list"), tie("record"), tie("map")),
  list: fc.array(tie("data"), { maxLength: 20 }),
  record: fc.array(fc.tuple(name, tie("data")), { maxLength: 20 }).map(Object.fromEntries),
  map: fc
    .array(fc.tuple(fc.oneof(fc.integer(), text, fc.boolean()), tie("data")), { maxLength: 8 })
    .map((pairs) => new Map([[0.5, true], ...pairs])),
}));

describe.each([{}, { stress: { collect: true } }])("round trips with %j", (options) => {
  test("data comes back as it went in, as an argument and through a JS function", async () => {
    const lua = await open({ ...options, globals: { same: (value) => value } });
    const relay = lua.load("return same(...)");
    const check = (value) => void expect(relay(value)).toEqual(value);
    fc.assert(fc.property(data, check), seeded);
  });

  test("any bytes come back as bytes", async () => {
    const echo = echoIn(await open(options));
    const check = (value) => void expect(echo(value, { strings: "bytes" })).toEqual(value);
    fc.assert(fc.property(fc.uint8Array(), check), seeded);
  });
});

test.each([
  [7, "integer 7"],
  [-(2 ** 31) - 1, "integer -2147483649"],
  [Number.MIN_SAFE_INTEGER, "integer -9007199254740991"],
  [2 ** 53, "float 9007199254740992.0"],
  [1e300, "float 1e+300"],
  [-0, "float -0.0"],
  [2n ** 63n - 1n, "integer 9223372036854775807"],
  [float(3), "float 3.0"],
])("the number %s is the %s", async (value, expected) => {
  const lua = await open();
  expect(lua.runSync("return math.type(...) .. ' ' .. ...", { args: [value] })).toEqual([expected]);
});

test("integers past 2^53 are bigints, and all are when numbers are exact", async () => {
  const lua = await open();
  const source = "return (1 << 53) - 1, 1 << 53, math.mininteger, 2.0, {2}";
  expect(lua.runSync(source)).toEqual([2 ** 53 - 1, 2n ** 53n, -(2n ** 63n), 2, [2]]);
  const exact = lua.runSync(source, { numbers: "exact" });
  expect(exact).toEqual([2n ** 53n - 1n, 2n ** 53n, -(2n ** 63n), 2, [2n]]);
});

test("strings keep NUL and a byte order mark, at any length", async () => {
  const lua = await open();
  for (const value of ["a\0b", "\ufeffx", "é".repeat(1e6), `${"a".repeat(3e6)}😀`]) {
    const results = lua.runSync("return ..., #...", { args: [value] });
    expect(results).toEqual([value, Buffer.byteLength(value)]);
  }
});

test("every result returns, nil ones too", async () => {
  const lua = await open({ globals: { three: () => multi(1, null, 3), none: () => multi() } });
  expect(await lua.run("return 1, nil, nil")).toEqual([1, undefined, undefined]);
  expect(await lua.run("return select('#', none()), three()")).toEqual([0, 1, undefined, 3]);
  expect(await lua.run("return table.unpack({}, 1, 200000)")).toHaveLength(200_000);
});

test("null is nil, unless the sentinel is asked for", async () => {
  const json = { a: null, b: [1, null, 3] };
  expect(echoIn(await open())({ a: null })).toEqual({});
  const lua = await open({ nulls: "sentinel", globals: { null: null } });
  expect(echoIn(lua)(json)).toStrictEqual(json);
  expect(lua.runSync("return #(...).b, (...).a == null", { args: [json] })).toEqual([3, true]);
});

test("a table never passes for a Promise", async () => {
  const lua = await open({ globals: { echo: (value) => value, later: async (value) => value } });
  const [make, ...results] = await lua.run(`
    local t = { ["then"] = function(resolve) resolve("hijacked") end }
    return function() return later(t) end, t, echo(t), later(t)`);
  for (const result of [...results, await make()]) expect([...result.keys()]).toEqual(["then"]);
  expect(JSON.stringify(lua.runSync('return { ["then"] = 1 }'))).toBe('[{"then":1}]');
});

test("a table's keys decide what it becomes", async () => {
  const lua = await open();
  const tables = lua.runSync(`
    return {}, {[2] = "b", [1] = "a"}, {1, nil, 3}, {[1] = "n", ["1"] = "s"}, {["\\xff"] = 1}`);
  expect(tables).toStrictEqual([
    {},
    ["a", "b"],
    new Map([
      [1, 1],
      [3, 3],
    ]),
    new Map([
      [1, "n"],
      ["1", "s"],
    ]),
    new Map([[bytes(0xff), 1]]),
  ]);
  expect(echoIn(lua)({ list: [], record: {} })).toStrictEqual({ list: [], record: {} });
});

test("__proto__ is an ordinary key", async () => {
  const [result] = (await open()).runSync("return {__proto__ = {polluted = true}}");
  expect(Object.keys(result)).toEqual(["__proto__"]);
  expect(result.polluted).toBeUndefined();
});

test("cycles and shared parts keep their shape", async () => {
  const lua = await open();
  const shared = [1];
  const value = { left: shared, right: shared };
  value.self = value;
  const source = "local t, part = ... return t, part, t.self == t and t.left == part";
  const [copy, part, isSame] = lua.runSync(source, { args: [value, shared] });
  expect([isSame, copy.self === copy, copy.left === part, copy.right === part]).not.toContain(
    false,
  );
});

test("tables cross at any depth", async () => {
  let value = [];
  for (let depth = 0; depth < 200_000; depth++) value = [value];
  let depth = 0;
  for (let copy = echoIn(await open())(value); copy.length > 0; copy = copy[0]) depth++;
  expect(depth).toBe(200_000);
});

test("objects from another realm are copied too", async () => {
  const value = runInNewContext(
    "({ list: [1], bytes: new Uint8Array([104]), map: new Map([[5, 6]]) })",
  );
  expect(echoIn(await open())(value)).toEqual({ list: [1], bytes: "h", map: new Map([[5, 6]]) });
});

test("a getter may use the state while its object is converted", async () => {
  const lua = await open();
  const inner = () => lua.runSync("collectgarbage() return ('x'):rep(1e5):len()")[0];
  const value = {
    before: () => 1,
    get middle() {
      return inner();
    },
    after: "a",
  };
  expect(echoIn(lua)(value)).toEqual({ before: value.before, middle: 1e5, after: "a" });
});

test.each([
  [
    { users: [{ "full name": "\ud800" }] },
    'args[0].users[0]["full name"]: it has a lone surrogate',
  ],
  [[2n ** 63n], "args[0][0]: it does not fit in 64 bits"],
  [{ tag: Symbol("s") }, "args[0].tag: Lua has no symbols"],
  [{ map: new Map([[Number.NaN, 1]]) }, "args[0].map: it has a key that is nil or NaN"],
  [
    new Map([
      [1, "a"],
      [1n, "b"],
    ]),
    "args[0]: it has a key",
  ],
  [[multi(1)], "args[0][0]: multi()"],
])("what cannot cross is refused with its path: %#", async (value, message) => {
  const lua = await open({ globals: { give: () => value } });
  const error = await failure(() => echoIn(lua)(value));
  expect(error).toMatchObject({ kind: "conversion", message: expect.stringContaining(message) });
  const returned = await failure(() => lua.run("give()"));
  expect(returned).toMatchObject({ kind: "conversion", frames: [{ line: 1 }] });
  expect(returned.message).toContain(message.replace("args[0]", "result"));
  expect(lua.runSync("return (pcall(give))")).toEqual([false]);
});

test("a result cannot be made to expand past the memory limit", async () => {
  const lua = await open({ limits: { memoryBytes: 8e6 } });
  const repeated = "local s, t = ('x'):rep(1e6), {} for i = 1, 1e4 do t[i] = s end return t";
  expect(lua.runSync(repeated)[0]).toHaveLength(1e4);
  const prefixes =
    "local s, t = ('x'):rep(1e6), {} for i = 1, 1e4 do s = s .. 'y' t[i] = s end return t";
  expect(["conversion", "memory"]).toContain((await failure(() => lua.run(prefixes))).kind);
});

test("a JS function can choose how it gets its arguments", async () => {
  const fill = hostFunction((table, count) => table.set("count", typeof count), {
    tables: "handle",
    numbers: "exact",
  });
  const lua = await open({ globals: { fill } });
  expect(lua.runSync("local t = {} fill(t, 1) return t")).toEqual([{ count: "bigint" }]);
  expect(isLuaTable(lua.runSync("return {}", { tables: "handle" })[0])).toBe(true);
});

describe("other objects", () => {
  class Player {
    x = 1;
    secret = "hidden";
    move(step) {
      this.x += step;
      return this;
    }
  }

  test("are opaque, and return as themselves", async () => {
    const lua = await open();
    for (const value of [new Player(), new Date(), new Set(), new Float32Array(1), /x/]) {
      const source =
        "local a, b = ... return a, type(a), a == b, getmetatable(a), pcall(function() return a.constructor end)";
      const [same, ...rest] = lua.runSync(source, { args: [value, value] });
      expect(same).toBe(value);
      expect(rest).toEqual(["userdata", true, false, false, expect.stringContaining("opaque")]);
    }
  });

  test("show the members that are exposed, live, and no others", async () => {
    const player = new Player();
    const lua = await open({ globals: { player: expose(player, ["x", "move"]) } });
    const results = lua.runSync(`
      player.x = 10
      return player:move(1).move(2).x, player.secret, player.constructor, player.__proto__, player`);
    expect(results).toEqual([13, undefined, undefined, undefined, player]);
    expect(results[4]).toBe(player);
    for (const member of ["secret", "move", "__proto__"]) {
      const error = await failure(() => lua.run(`player.${member} = 1`));
      expect(error.message).toContain(`cannot set member '${member}'`);
    }
  });

  test("can be exposed for reading only", async () => {
    const lua = await open({ globals: { view: expose({ x: 1 }, ["x"], { readOnly: true }) } });
    expect(lua.runSync("return (pcall(function() view.x = 2 end)), view.x")).toEqual([false, 1]);
  });

  test("stay hidden when a JS function hands them back", async () => {
    const account = expose(
      {
        name: "a",
        password: "p",
        self() {
          return this;
        },
      },
      ["name", "self"],
    );
    const globals = { account, same: (value) => value, wrap: async (value) => ({ value }) };
    const lua = await open({ globals });
    const source =
      "return same(account) == account, wrap({account}).value[1].password, account:self().password";
    expect(await lua.run(source)).toEqual([true, undefined, undefined]);
    lua.globals.set("store", expose(new Map(), ["get", "set"]));
    const stored = "store:set(1, account) return store:get(1).password, store:get(1).name";
    expect(await lua.run(stored)).toEqual([undefined, "a"]);
  });
});

test("a string that crosses in pieces is whole, whatever falls on a seam", async () => {
  const lua = await open();
  const [echo] = await lua.run("return function(text) return text, #text end");
  const PIECE = 1 << 21;
  for (const character of ["é", "€", "😀"]) {
    for (const before of [PIECE - 3, PIECE - 2, PIECE - 1, PIECE]) {
      const text = "x".repeat(before) + character.repeat(3) + "y".repeat(PIECE);
      const [same, size] = lua.runSync("return (...)(select(2, ...))", { args: [echo, text] });
      expect([same === text, size]).toEqual([true, Buffer.byteLength(text)]);
    }
  }
  const bytes = new Uint8Array(2 * PIECE + 5).fill(65).fill(0x80, PIECE - 1, PIECE + 9);
  expect(Buffer.compare(echo(bytes), bytes)).toBe(0);
  expect(() => echo(`${"x".repeat(PIECE - 1)}\ud83dx`)).toThrow("lone surrogate");
});
