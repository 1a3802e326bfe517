import { createLua } from "lunette";
import { expect, test } from "vitest";

async function findings(source) {
  const lua = await createLua();
  const [env] = lua.runSync(source, { tables: "handle" });
  return lua.audit(env).findings.map(({ kind, path }) => `${kind} ${path}`);
}

test.each([
  ["return { print = print, pairs = pairs, floor = math.floor, data = { {} } }", []],
  ["return { tools = { [1] = { d = debug } } }", ["debug tools[1].d"]],
  [
    "return { eval = load, use = require, util = { open = io.open } }",
    ["load eval", "require use", "io util.open"],
  ],
  ["return { math = math }", ["shared math"]],
  ["return { math = setmetatable({}, { __index = math }) }", []],
  ["return { m = setmetatable({}, { __index = math, __newindex = math }) }", ["shared m"]],
  ["return { out = io.stdout }", ["io out"]],
  ["return { gm = getmetatable }", ['shared getmetatable("")', 'shared getmetatable("").__index']],
  ["getmetatable('').__metatable = false return { gm = getmetatable }", []],
  ["string.oops = dofile return {}", ['load ("").oops']],
  [
    "local env = { keep = debug.getinfo } debug, package.loaded.debug = nil return env",
    ["debug keep"],
  ],
  ["local env = { [load] = true } env.self = env return env", ["load (a key of _ENV)"]],
])("%s", async (source, expected) => {
  expect(await findings(source)).toEqual(expected);
});

test("inheriting from _G gives everything away", async () => {
  expect(await findings("return setmetatable({}, { __index = _G })")).toEqual(
    expect.arrayContaining([
      "globals _G",
      "debug debug",
      "load load",
      "require require",
      "io io",
      "shared string",
      "os os.exit",
    ]),
  );
});

test("an audit runs no metamethod, and takes any depth", async () => {
  const source = `local env = { leak = load }
    for i = 1, 20000 do env = { env } end
    return setmetatable(env, { __index = error, __pairs = error, __tostring = error })`;
  expect(await findings(source)).toEqual([`load _ENV${"[1]".repeat(20000)}.leak`]);
});

test("the package's own sandbox has no way out but what is granted", async () => {
  const lua = await createLua();
  expect(lua.audit(lua.sandbox({ log() {} })).findings).toEqual([]);
  const granted = lua.audit(lua.sandbox({ debug: lua.globals.get("debug", { tables: "handle" }) }));
  expect(granted.findings[0]).toMatchObject({ path: "debug", kind: "debug" });
  const [object] = lua.runSync("return setmetatable({}, { secret = load })");
  expect(lua.audit(lua.sandbox({ object })).findings).toMatchObject([
    { path: "getmetatable(object).secret" },
  ]);
  expect(() => lua.audit({})).toThrow(TypeError);
});
