import { describe, expect, test } from "vitest";
import { endless } from "./endless.js";
import { failure, open, sleep } from "./support.js";

const globals = {
  nothing() {},
  ready: async () => {},
  call: (callback) => callback(),
  swallow(callback) {
    try {
      callback();
    } catch {}
  },
  async afterwards(callback) {
    await sleep(1);
    return callback();
  },
};

const limits = {
  timeout: () => ({ timeoutMs: 15 }),
  instructions: () => ({ instructions: 300_000 }),
  aborted: () => ({ signal: AbortSignal.timeout(5) }),
};

describe.each(Object.keys(limits))("the limit %s", (kind) => {
  test.each(Object.entries(endless))("stops %s", async (_, source) => {
    const lua = await open({ globals, stdout() {} });
    expect((await failure(() => lua.run(source, limits[kind]()))).kind).toBe(kind);
    expect(await lua.run("return 1")).toEqual([1]);
  });
});

describe.each(["timeout", "instructions"])("the limit %s follows a script", (kind) => {
  test.each(["call", "swallow", "afterwards"])("into a callback given to %s", async (name) => {
    const lua = await open({ globals });
    const source = `${name}(function() while true do end end)`;
    expect((await failure(() => lua.run(source, limits[kind]()))).kind).toBe(kind);
  });

  test("into every entry point, when it is the state's", async () => {
    const lua = await open({ limits: limits[kind]() });
    const spin = lua.load("while true do end");
    const [table] = lua.runSync("return setmetatable({}, {__index = ...})", { args: [spin] });
    for (const entry of [
      spin,
      () => spin.run(),
      () => lua.runSync("::a:: goto a"),
      () => table.get(1),
    ]) {
      expect((await failure(entry)).kind).toBe(kind);
    }
  });

  test("into the finalizers that it leaves for close", async () => {
    const lua = await open();
    const source = "x = setmetatable({}, {__gc = function() print 'began' while true do end end})";
    lua.runSync(source, kind === "timeout" ? { timeoutMs: 200 } : limits[kind]());
    lua.close();
    expect(lua.printed).toBe("began\n");
  });
});

test.each(["timeout", "aborted"])("the limit %s ends a wait", async (kind) => {
  const never = () => new Promise(() => {});
  const lua = await open({ globals: { never }, stdin: never, resolve: never });
  for (const source of ["pcall(never)", "io.read()", "require 'm'"]) {
    expect((await failure(() => lua.run(source, limits[kind]()))).kind).toBe(kind);
  }
});

test("the time limit stops the compiler, and the script learns nothing of it", async () => {
  const lua = await open();
  const huge = "x = 1 ".repeat(2e6);
  for (const source of [huge, "return load(...)"]) {
    expect((await failure(() => lua.run(source, { args: [huge], timeoutMs: 20 }))).kind).toBe(
      "timeout",
    );
  }
  expect(lua.load(huge.slice(0, 6e5))()).toBeUndefined();
});

test.each(["print", "io.write"])("%s can be stopped within one string", async (write) => {
  const source = `${write}("x" .. ("é"):rep(4e6), "\\n")`;
  const [whole, stopped] = [await open(), await open()];
  await whole.run(source);
  expect(whole.printed.trimEnd() === `x${"é".repeat(4e6)}`).toBe(true);
  expect((await failure(() => stopped.run(source, { instructions: 2.5e6 }))).kind).toBe(
    "instructions",
  );
  expect(stopped.printed.length).toBeGreaterThan(0);
  expect(stopped.printed.length).toBeLessThan(4e6);
});

test("an aborted signal starts nothing, and its reason is the cause", async () => {
  const lua = await open();
  const error = await failure(() => lua.run("x = 1", { signal: AbortSignal.abort("why") }));
  expect([error.kind, error.cause, lua.globals.get("x")]).toEqual(["aborted", "why", undefined]);
});

test("a limit says where the script was, and applies to each run afresh", async () => {
  const lua = await open({ limits: { instructions: 50_000 } });
  expect((await failure(() => lua.run("\n\nwhile true do end"))).frames).toEqual([
    { file: "script", line: 3 },
  ]);
  for (let run = 0; run < 50; run++) lua.runSync("for i = 1, 5000 do end");
  expect(lua.runSync("for i = 1, 1e6 do end return 1", { instructions: Infinity })).toEqual([1]);
});

describe("the memory limit", () => {
  const memoryBytes = 4e6;

  test.each([
    ["tables", "local t = {} while true do t[#t + 1] = {} end"],
    ["one string", "return ('x'):rep(1e9)"],
    ["doubling", "local s = 'x' while true do s = s .. s end"],
    [
      "concat",
      "local t = {} for i = 1, 1e4 do t[i] = ('x'):rep(1e3) .. i end return table.concat(t, t[1])",
    ],
    ["gsub", "local s = ('x'):rep(1e5) return s:gsub('.', s)"],
    ["the stack", "local function f() return 1 + f() end f()"],
    ["coroutines", "local t = {} while true do t[#t + 1] = coroutine.create(print) end"],
    [
      "code",
      "local t = {} while true do t[#t + 1] = load(('x = 1 '):rep(100)) or ('x'):rep(1e6) end",
    ],
    ["a file", "local f = io.tmpfile() while true do assert(f:write(('x'):rep(1e4))) end"],
    ["JS values", "local t = {} while true do t[#t + 1] = fresh() end"],
    ["an answer from JS", "return huge()"],
  ])("counts %s, and leaves the state usable", async (_, source) => {
    const globals = { fresh: () => new Date(), huge: () => "x".repeat(5e6) };
    const lua = await open({ limits: { memoryBytes }, globals });
    expect(await failure(() => lua.run(source))).toMatchObject({
      kind: "memory",
      message: "not enough memory",
    });
    expect(lua.memoryUsed).toBeLessThanOrEqual(memoryBytes);
    expect(await lua.run("collectgarbage() return #('x'):rep(1e6)")).toEqual([1e6]);
  });

  test("is an error that Lua can catch", async () => {
    const lua = await open({ limits: { memoryBytes } });
    expect(lua.runSync("return pcall(string.rep, 'x', 1e7)")).toEqual([false, "not enough memory"]);
  });

  test("leaves room to free what a script has kept", async () => {
    const lua = await open({ limits: { memoryBytes } });
    await failure(() => lua.run("while true do list = {list} end"));
    expect(lua.runSync("local new = {'a new string'} list = nil return new")).toEqual([
      ["a new string"],
    ]);
    expect(lua.runSync("return #('x'):rep(3e6)")).toEqual([3e6]);
  });

  test("is not held by an error that has been reported", async () => {
    const lua = await open({ limits: { memoryBytes } });
    for (let run = 0; run < 3; run++) {
      expect(() => lua.runSync("error{('x'):rep(3e6)}")).toThrow(/table value/);
    }
  });

  test("counts what the host puts in", async () => {
    const lua = await open({ limits: { memoryBytes } });
    const large = new Uint8Array(3e6);
    lua.files.write("a", large);
    lua.files.write("a", large);
    const sparse = Object.assign([], { length: 2 ** 32 - 1 });
    const attempts = [
      () => lua.files.write("b", large),
      () => lua.globals.set("b", large),
      () => lua.table(sparse),
    ];
    for (const attempt of attempts) expect((await failure(attempt)).kind).toBe("memory");
    expect([lua.files.list(), lua.files.delete("a")]).toEqual([["a"], true]);
    lua.globals.set("b", large);
  });
});

test.each([
  ["tostring", "tostring(tiny)"],
  ["a concatenation", "local _ = tiny .. ''"],
  ["table.concat", "table.concat { tiny }"],
  ["a format", "('%.0e'):format(tiny)"],
  ["a replacement", "('a'):gsub('a', { a = tiny })"],
  ["a string argument", "string.len(tiny)"],
  ["io.write", "io.write(tiny)"],
  ["a loop's limit", "for _ = 2, long do end"],
  ["math.tointeger", "math.tointeger(long)"],
  ["a date", "os.time { year = 2000, month = 1, day = long }"],
  ["a list's length", "table.unpack(setmetatable({}, { __len = function() return long end }))"],
  ["utf8.codes", "utf8.codes('a')('a', long)"],
])("slow work on a number is paid for in %s", async (_, work) => {
  const lua = await open({ stdout() {} });
  const source = `local tiny, long = 1e-308 / 3, (' '):rep(2000) .. 1
    for _ = 1, 1000 do ${work} end`;
  expect((await failure(() => lua.run(source, { instructions: 4e5 }))).kind).toBe("instructions");
});

describe.each([false, true])("with jit %s, the instruction limit counts", (jit) => {
  test.each([
    ["a long division", "local a, b = 1e308, 3e-308 for _ = 1, 1e5 do local _ = a % b end"],
    [
      "looking over a list with holes",
      `local t = {} for i = 1, 1 << 15 do t[i] = i end for i = 1, 16000 do t[2 * i] = nil end
      for i = 1, 2000 do
        t[(1 << 15) + 1] = 1 t[(1 << 15) + 1] = nil
        for k = -4, -1 do t[k - 4 * i] = 1 t[k - 4 * i] = nil end
      end`,
    ],
    [
      "weighing a larger array part",
      `local t = {} for i = 1, 1 << 15 do t[i] = i end for i = 1, 16000 do t[2 * i] = nil end
      for i = 40001, 50000 do t[i] = 1 t[i] = nil end`,
    ],
  ])("%s", async (_, source) => {
    const lua = await open({ jit });
    const { kind } = await failure(() => lua.run(source, { instructions: 1e6 }));
    expect(kind).toBe("instructions");
  });
});

test("calls that are compiled in place still count towards the instruction limit", async () => {
  const source = `turns = 0
    local function mix(x) return ${"(x * 3 + 1) % 7 + ".repeat(8)} x end
    while true do turns = mix(turns) * 0 + turns + 1 end`;
  const turns = [];
  for (const jit of [false, true]) {
    const lua = await open({ jit });
    await expect(lua.run(source, { instructions: 2e7 })).rejects.toThrow("instruction");
    turns.push(lua.globals.get("turns"));
  }
  expect(turns[1]).toBeLessThan(turns[0] * 1.5);
});

test.each([
  ["numbers", "for i = 1, 3e6 do t[i] = i end"],
  ["tables", "for i = 1, 5e5 do t[i] = { i } end"],
  ["functions", "for i = 1, 2e5 do t[i] = function() return i end end"],
  ["long strings", "local s = ('é'):rep(1e5) for i = 1, 300 do t[i] = s .. i end"],
])("copying many %s to JS stops at the time limit, and keeps none", async (_, fill) => {
  const lua = await open({ globals: { take: () => expect.unreachable() } });
  lua.runSync(`t = {} ${fill}`);
  for (const source of ["return t", "error(t)", "pcall(take, t) caught = true"]) {
    expect((await failure(() => lua.run(source, { timeoutMs: 2 }))).kind).toBe("timeout");
  }
  const [caught, left] = lua.runSync(`
    local weak = setmetatable({ t[#t] }, { __mode = "v" })
    t = nil collectgarbage()
    return caught, type(weak[1])`);
  expect(caught).toBeUndefined();
  expect(left).not.toBe("function");
});

test("copying to Lua stops at the time limit, or as soon as it cannot fit", async () => {
  const endless = () => ({
    get next() {
      return endless();
    },
  });
  const lua = await open({ globals: { endless } });
  const timed = [
    () => lua.run("", { args: [endless()], timeoutMs: 5 }),
    () => lua.run("pcall(endless) caught = true", { timeoutMs: 5 }),
  ];
  for (const run of timed) expect((await failure(run)).kind).toBe("timeout");
  expect(lua.globals.get("caught")).toBeUndefined();
  expect((await failure(() => lua.table(new Array(1e9)))).kind).toBe("memory");
  const small = await open({ limits: { memoryBytes: 1e6 } });
  expect((await failure(() => small.table(endless()))).kind).toBe("memory");
});
