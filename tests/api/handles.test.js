import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createLua, isLuaHandle } from "lunette";
import { expect, test } from "vitest";
import { failure, open, sleep } from "./support.js";

setFlagsFromString("--expose-gc");
const collectJs = runInNewContext("gc");

async function collectBoth(lua) {
  for (let round = 0; round < 3; round++) {
    await sleep(1);
    collectJs();
    await sleep(1);
    lua?.runSync("collectgarbage()");
  }
}

test("a table with a metatable is one live handle", async () => {
  const lua = await open();
  const [object] = lua.runSync(`
    object = setmetatable({own = 1}, {
      __index = function(_, key) return key .. "?" end,
      __newindex = function(t, key, value) rawset(t, key, value * 2) end,
    })
    return object`);
  expect(lua.globals.get("object")).toBe(object);
  object.set("doubled", 2);
  object.rawSet("plain", 2);
  expect([object.get("own"), object.get("other"), object.rawGet("other")]).toEqual([
    1,
    "other?",
    undefined,
  ]);
  expect(object.toJS()).toEqual({ own: 1, doubled: 4, plain: 2 });
  expect(lua.runSync("return rawequal(..., object)", { args: [object] })).toEqual([true]);
});

test("inspecting runs no metamethod", async () => {
  const lua = await open();
  const [object] = lua.runSync(`
    local meta = {__metatable = "hidden"}
    for _, event in ipairs{"index", "pairs", "len", "tostring"} do meta["__" .. event] = error end
    return setmetatable({10, 20, key = "value"}, meta)`);
  expect([...object]).toEqual([
    [1, 10],
    [2, 20],
    ["key", "value"],
  ]);
  expect([object.length, object.metatable.rawGet("__metatable")]).toEqual([2, "hidden"]);
  expect(String(object)).toMatch(/^table: 0x/);
  expect((await failure(() => object.get("missing"))).kind).toBe("runtime");
});

test("a large table is walked whole, while its fields are cleared", async () => {
  const lua = await open();
  const table = lua.table(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`k${n}`, n])));
  let total = 0;
  for (const [key, value] of table) {
    total += value;
    table.set(key, undefined);
  }
  expect([total, table.toJS()]).toEqual([499_500, {}]);
});

test("JS can make a table with a metatable", async () => {
  const lua = await open();
  const table = lua.table([1]);
  table.metatable = lua.table({ __call: (self, n) => self.length + n });
  expect(lua.runSync("return (...)(2)", { args: [table] })).toEqual([3]);
  expect((await failure(() => table.rawSet(undefined, 1))).kind).toBe("conversion");
});

test("functions keep their identity both ways", async () => {
  const native = () => 1;
  const lua = await open({ globals: { a: native, b: native } });
  const [same, back, own] = lua.runSync("function own() return 1, 2 end return a == b, a, own");
  expect([same, back === native, own === lua.globals.get("own")]).toEqual([true, true, true]);
  expect(lua.runSync("return ... == own", { args: [own] })).toEqual([true]);
  expect([own(), own.runSync(), await own.run()]).toEqual([1, [1, 2], [1, 2]]);
  expect([own.call(null), [0].map(own), own instanceof Function]).toEqual([1, [1], true]);
});

test("threads and userdata are handles that say what they are", async () => {
  const lua = await open();
  const handles = lua.runSync("return coroutine.create(print), io.stdout, print");
  expect(handles.every(isLuaHandle)).toBe(true);
  expect(handles.map(({ type }) => type)).toEqual(["thread", "userdata", "function"]);
  expect(lua.runSync("return coroutine.status(...)", { args: [handles[0]] })).toEqual([
    "suspended",
  ]);
});

test("a chunk is compiled once and run against many environments", async () => {
  const lua = await open();
  const chunk = lua.load("return function() return x end");
  const getters = [1, 2].map((x) => chunk.runSync([], { env: { x } })[0]);
  expect([...getters.map((get) => get()), chunk()()]).toEqual([1, 2, undefined]);
  expect(() => getters[0].runSync([], { env: {} })).toThrow(/only a chunk/);
  expect(() => lua.runSync("return print", { env: null })).toThrow(TypeError);
});

test("states share nothing, and refuse each other's tables", async () => {
  const [first, second] = [await open(), await open()];
  first.runSync("x = 1 string.upper = nil io.open('a', 'w'):close()");
  expect(second.runSync("return x, ('a'):upper(), (io.open('a'))")).toEqual([
    undefined,
    "A",
    undefined,
  ]);
  expect((await failure(() => second.globals.set("g", first.globals))).kind).toBe("conversion");
  expect(second.runSync("return (...)()", { args: [first.load("return x")] })).toEqual([1]);
});

test("a closed state says so", async () => {
  const lua = await createLua();
  const [table, fn] = [lua.globals, lua.load("return 1")];
  lua[Symbol.dispose]();
  lua.close();
  for (const use of [() => table.get("x"), fn, () => lua.runSync("")])
    expect(use).toThrow(/closed/);
  await expect(lua.run("")).rejects.toThrow(/closed/);
});

test("using a closed state leaves the memory of the others alone", async () => {
  const closed = await createLua();
  const call = closed.load("return");
  call("x".repeat(4000));
  closed.close();
  const lua = await open();
  lua.runSync("kept = {} for i = 1, 500 do kept[i] = ('a'):rep(3000) end");
  expect(() => call("x".repeat(4000))).toThrow(/closed/);
  expect(lua.runSync("return table.concat(kept) == ('a'):rep(1500000)")).toEqual([true]);
});

test("Lua objects are freed when JS drops their handles", async () => {
  const lua = await open();
  const make = lua.load("local big = ('x'):rep(1e5) return function() return #big end");
  const kept = make();
  (() => Array.from({ length: 200 }, () => make()))();
  await collectBoth(lua);
  expect(lua.memoryUsed).toBeLessThan(1e6);
  expect(kept()).toBe(1e5);
});

test("dropped handles are freed before they fill the memory", async () => {
  const lua = await open({ limits: { memoryBytes: 8e6 } });
  const source = "local big = ('x'):rep(1e5) return function() return #big end";
  for (let run = 0; run < 1000; run++) expect((await lua.run(source))[0]()).toBe(1e5);
});

test("a handle can be released at once, and then refuses to be used", async () => {
  const lua = await open({ limits: { memoryBytes: 1e6 } });
  for (let round = 0; round < 5000; round++) lua.sandbox().release();
  const [table, fn] = [lua.globals, lua.load("")];
  for (const handle of [table, fn, table]) handle[Symbol.dispose]();
  for (const use of [() => table.get("x"), fn]) expect(use).toThrow(/released/);
  expect(lua.globals.get("_VERSION")).toBe("Lua 5.5");
});

test("JS values are freed when Lua drops them, or never gets them", async () => {
  const lua = await open();
  const references = (() => {
    const [dropped, refused, kept] = [new Date(), () => {}, new Date()];
    lua.runSync("kept = select(2, ...)", { args: [dropped, kept] });
    expect(() => lua.runSync("", { args: [refused, Symbol()] })).toThrow();
    return [dropped, refused, kept].map((value) => new WeakRef(value));
  })();
  await collectBoth(lua);
  expect(references.map((reference) => reference.deref() !== undefined)).toEqual([
    false,
    false,
    true,
  ]);
});

test("a JS value that a finalizer brings back is still itself", async () => {
  const lua = await open();
  const object = new Date();
  const revive = "setmetatable({...}, {__gc = function(t) revived = t[1] end})";
  lua.runSync(revive, { args: [object] });
  lua.runSync("collectgarbage()");
  lua.runSync("", { args: [object] });
  lua.runSync("collectgarbage()");
  expect(lua.runSync("return revived", { args: [new Set()] })[0]).toBe(object);
});

test("a state that is dropped without close is collected", async () => {
  const reference = await (async () => {
    const held = new Date();
    const lua = await createLua({ globals: { held, self: () => lua }, stdout: () => lua });
    await lua.run("print(held) return print");
    return new WeakRef(held);
  })();
  await collectBoth();
  expect(reference.deref()).toBeUndefined();
});

test("a million runs take flat memory", async () => {
  const lua = await open({ limits: { memoryBytes: 2e6 } });
  const chunk = lua.load("local t, f = ... return {t[1] + f()}");
  let total = 0;
  for (let run = 0; run < 900_000; run++) total += chunk([1], () => 1)[0];
  for (let run = 0; run < 100_000; run++) total += (await lua.run(`return ${run} % 1 + 2`))[0];
  expect(total).toBe(2e6);
});
