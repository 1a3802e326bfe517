// What a host relies on while compiled code is running, and after it is gone.
import { createLua, watchCompilations } from "lunette";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { endless } from "./endless.js";
import { failure, open, sleep } from "./support.js";

const early = { stress: { early: true } };
const hot = "local n = 0 for i = 1, 40 do n = n + i end return n";

/** Follows the slots of the function table, each of which keeps a module alive. */
function watchSlots() {
  const { set } = WebAssembly.Table.prototype;
  const slots = { filled: new Set(), ever: new Set(), modules: 0 };
  const spy = vi.spyOn(WebAssembly.Table.prototype, "set");
  spy.mockImplementation(function (index, value) {
    if (typeof value === "function") {
      slots.modules++;
      slots.filled.add(index);
      slots.ever.add(index);
    } else if (value === null) slots.filled.delete(index);
    set.call(this, index, value);
  });
  onTestFinished(() => spy.mockRestore());
  return slots;
}

describe("modules and table slots are given back", () => {
  test("by ten thousand states", async () => {
    const slots = watchSlots();
    for (let count = 0; count < 10_000; count++) {
      const lua = await createLua({ ...early, libs: [] });
      lua.runSync(hot);
      lua.close();
    }
    expect(slots.modules).toBe(10_000);
    expect([slots.filled.size, slots.ever.size]).toEqual([0, 1]);
  });

  test("by ten thousand chunks, with no call of collectgarbage", async () => {
    const [lua, slots] = [await open(early), watchSlots()];
    lua.runSync(`for i = 1, 10000 do assert(load("${hot}")() == 820) end`);
    expect(slots.modules).toBeGreaterThanOrEqual(10_000);
    expect(slots.ever.size).toBeLessThan(2000);
  });
});

test("a function whose exits would take megabytes to describe is left to the interpreter", async () => {
  const lua = await open(early);
  const compilations = watchCompilations(lua);
  const source = `local function read(list)
      ${"local _ = 1 ".repeat(190)} local item ${"item = list[1] ".repeat(600)}
      return item
    end
    local sum = 0
    ${"sum = sum + read({ 1 }) ".repeat(20)}
    return sum`;
  expect(lua.runSync(source)).toEqual([20]);
  expect(compilations().map(({ fate }) => fate)).toEqual(["too-large"]);
});

describe("in compiled code", () => {
  test.each(Object.entries(endless))("the time limit stops %s", async (_, source) => {
    const lua = await open({ ...early, globals: { nothing() {}, ready: async () => {} } });
    expect((await failure(() => lua.run(source, { timeoutMs: 15 }))).kind).toBe("timeout");
  });

  test("a walk that the time limit stops in a gap does not seem to have ended", async () => {
    const lua = await open(early);
    lua.runSync(`list = {} for i = 1, 3e5 do list[i] = i end
      for i = 2, 3e5 - 1 do list[i] = nil end`);
    const source = `while true do
      local count = 0
      for _ in pairs(list) do count = count + 1 end
      wrong = wrong or count ~= 2
    end`;
    for (let round = 0; round < 5; round++) {
      expect((await failure(() => lua.run(source, { timeoutMs: 30 }))).kind).toBe("timeout");
    }
    expect(lua.runSync("return wrong == true")).toEqual([false]);
  });

  const makers = ["{ i, x = i }", "function() return i end", "i .. '!'", "('x'):rep(99) .. i"];
  test.each(makers)("the memory limit counts %s only while it is kept", async (value) => {
    const lua = await open({ ...early, limits: { memoryBytes: 2e6 } });
    const source = (key) => `collectgarbage("stop")
      local function make(i) return ${value} end
      local kept = {}
      for i = 1, 2e5 do kept[${key}] = make(i) end
      return #kept`;
    expect(await lua.run(source("i % 10 + 1"))).toEqual([10]);
    expect((await failure(() => lua.run(source("i")))).kind).toBe("memory");
  });

  test("a Promise is awaited inside an inlined metamethod", async () => {
    const lua = await open({ ...early, globals: { double: (n) => sleep(0, 2 * n) } });
    const source = `
      local function fetch(n) if n % 10 == 0 then return double(n) end return 2 * n end
      local lazy, sum = setmetatable({}, { __add = function(_, n) return fetch(n) + 0.5 end }), 0
      for i = 1, 200 do sum = sum + (lazy + i) end
      return sum`;
    expect(await lua.run(source)).toEqual([40_300]);
  });

  test("what the host changes in mid-loop takes effect at once", async () => {
    const swap = () => lua.runSync("function rate() return 100 end");
    const lua = await open({ ...early, globals: { swap } });
    const source = `function rate() return 1 end
      local sum = 0
      for i = 1, 100 do sum = sum + rate(); if i == 90 then swap() end end
      return sum`;
    expect(await lua.run(source)).toEqual([1090]);
  });
});

describe("what is compiled", () => {
  test("functions that are hot together share a module", async () => {
    const made = vi.spyOn(WebAssembly, "Module");
    onTestFinished(() => made.mockRestore());
    const lua = await open();
    const compilations = watchCompilations(lua);
    const source = `local list, n = {}, 0
      for i = 1, 6 do list[i] = load("local n = ... return n * 3 % 1001 + " .. i) end
      for i = 1, 6e5 do n = list[i % 6 + 1](n) end`;
    lua.runSync(source);
    expect(compilations().length).toBeGreaterThan(6);
    expect(made.mock.calls.length).toBeLessThan(5);
  });

  test("joining an upvalue drops only the code that knows that closure", async () => {
    const lua = await open();
    const compilations = watchCompilations(lua);
    const [total] = lua.runSync(`local step, total = 1, 0
      local function add(n) for _ = 1, 1000 do n = n + step end return n end
      for i = 1, 3000 do
        total = add(total)
        debug.upvaluejoin(function() return i end, 1, add, 1)
      end
      return total`);
    expect(total).toBe(3e6);
    expect(new Set(compilations().map(({ fate }) => fate))).toEqual(new Set(["running"]));
  });
});
