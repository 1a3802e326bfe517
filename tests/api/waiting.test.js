import { describe, expect, test } from "vitest";
import { failure, open, sleep } from "./support.js";

const later = (value) => sleep(0, value);

test.each([
  [
    "sort",
    "local t = {3, 1, 2} table.sort(t, function(a, b) return later(a < b) end) return table.concat(t)",
    "123",
  ],
  ["gsub", "return (('abc'):gsub('.', function(c) return later(c:upper()) end))", "ABC"],
  ["gsub itself", "return (('abc'):gsub('b', later))", "abc"],
  ["require", "package.preload.m = function() return later('m') end return (require 'm')", "m"],
  [
    "__tostring",
    "return ('%s'):format(setmetatable({}, {__tostring = function() return later('t') end}))",
    "t",
  ],
  ["__index", "return setmetatable({}, {__index = function(_, k) return later(k) end}).key", "key"],
  [
    "__close",
    "do local _ <close> = setmetatable({}, {__close = function() x = later(1) end}) end return x",
    1,
  ],
  ["__gc", "setmetatable({}, {__gc = function() x = later(2) end}) collectgarbage() return x", 2],
  ["a message handler", "return select(2, xpcall(error, later, 'e'))", "e"],
  [
    "load's reader",
    "local s = 'return 5' return load(function() local r = s s = nil return later(r) end)()",
    5,
  ],
  ["a callback", "return twice(function(n) return later(n + 1) end)", 3],
])("a run can wait inside %s", async (_, source, expected) => {
  const twice = async (callback) => callback(await callback(1));
  const lua = await open({ globals: { later, twice } });
  expect(await lua.run(source)).toEqual([expected]);
});

test("Lua's coroutines never see a wait", async () => {
  const lua = await open({ globals: { later } });
  const results = await lua.run(`
    local next = coroutine.wrap(function() coroutine.yield(later(1) + later(2)) return "end" end)
    return next(), next(), pcall(table.sort, {1, 2}, coroutine.yield)`);
  expect(results).toEqual([3, "end", false, "attempt to yield from outside a coroutine"]);
});

test("a rejection is an error that Lua can catch", async () => {
  const lua = await open({ globals: { refuse: () => Promise.reject(new Error("no")) } });
  expect(await lua.run("local ok, e = pcall(refuse) return ok, tostring(e)")).toEqual([
    false,
    "no",
  ]);
});

test("concurrent runs interleave, and each is the main thread", async () => {
  const lua = await open({ globals: { sleep } });
  const source = `
    local thread, isMain = coroutine.running()
    local n = coroutine.wrap(function(n) sleep(n % 5) collectgarbage() return n end)(...)
    return n, isMain, thread == coroutine.running(), coroutine.isyieldable()`;
  const runs = Array.from({ length: 50 }, (_, n) => lua.run(source, { args: [n] }));
  expect(await Promise.all(runs)).toEqual(runs.map((_, n) => [n, true, true, false]));
});

test("one run cannot resume or close what another is waiting in", async () => {
  const lua = await open({ globals: { sleep } });
  const first = lua.run(`
    main, inner = coroutine.running(), coroutine.create(function() return sleep(5, "done") end)
    return coroutine.resume(inner)`);
  const source =
    "return (coroutine.resume(inner)), (coroutine.resume(main)), (pcall(coroutine.close, inner))";
  expect(lua.runSync(source)).toEqual([false, false, false]);
  expect(await first).toEqual([true, "done"]);
});

test("runSync refuses to wait, whatever the script catches", async () => {
  const lua = await open({ globals: { refuse: () => Promise.reject(new Error("late")) } });
  const error = await failure(() => lua.runSync("\npcall(refuse)"));
  expect(error).toMatchObject({
    message: expect.stringContaining("runSync"),
    frames: [{ line: 2 }],
  });
  expect(lua.runSync("return 1")).toEqual([1]);
});

test("closing the state ends the runs that wait", async () => {
  const lua = await open({ globals: { never: () => new Promise(() => {}) } });
  const runs = [lua.run("never()"), lua.run("while true do end")];
  lua.close();
  for (const { reason } of await Promise.allSettled(runs)) expect(reason.kind).toBe("aborted");
});

test("a JS function or an output callback may close the state", async () => {
  for (const source of [
    "quit() while true do end",
    "print() while true do end",
    "print() quit()",
  ]) {
    const lua = await open({ globals: { quit: () => lua.close() }, stdout: () => lua.close() });
    expect((await failure(() => lua.run(source))).kind).toBe("aborted");
  }
});

describe("the event loop gets its turns", () => {
  async function untilTimer(work) {
    const lua = await open({ globals: { ready: async () => {}, nothing() {} } });
    setTimeout(() => lua.globals.set("stop", true), 5);
    await work(lua);
    expect(lua.globals.get("stop")).toBe(true);
  }

  test.each(["", "nothing()", "ready()"])("during a loop of %j", (body) =>
    untilTimer((lua) => lua.run(`while not stop do ${body} end`)),
  );

  test("during a chain of short runs", () =>
    untilTimer(async (lua) => {
      while (!(await lua.run("return stop"))[0]);
    }));

  test("and so does every run", async () => {
    const lua = await open();
    const waitFor = (n) => lua.run(`while turn ~= ${n} do end turn = ${n + 1}`);
    await Promise.all([waitFor(3), waitFor(2), waitFor(1), lua.run("turn = 1")]);
    expect(lua.globals.get("turn")).toBe(4);
  });
});
