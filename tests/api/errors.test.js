import { createLua, expose } from "lunette";
import { expect, test, vi } from "vitest";
import { bytes, failure, open } from "./support.js";

const library = "local M = {}\nfunction M.fail(value)\n  error(value)\nend\nreturn M";

test("an error has its place, from every entry point", async () => {
  const lua = await open({ files: { "library.lua": library } });
  const source = "\nrequire('library').fail('bad')";
  const options = { name: "main.lua" };
  const chunk = lua.load(source, options);
  const [table] = lua.runSync("return setmetatable({}, {__index = ..., __newindex = ...})", {
    args: [chunk],
  });
  const entries = [
    () => lua.run(source, options),
    () => lua.runSync(source, options),
    chunk,
    () => chunk.run(),
    () => chunk.runSync(),
    () => table.get("x"),
    () => table.set("x", 1),
  ];
  for (const entry of entries) {
    expect(await failure(entry)).toMatchObject({
      kind: "runtime",
      message: "./library.lua:3: bad",
      value: "./library.lua:3: bad",
      frames: [
        { file: "./library.lua", line: 3, name: "fail" },
        { file: "main.lua", line: 2 },
      ],
      traceback: expect.stringContaining("main.lua:2: in main chunk"),
    });
  }
});

test.each([
  ["{code = 404}", { code: 404 }, "(error object is a table value)"],
  ["{message = 'said'}", { message: "said" }, "said"],
  ["1.0", 1, "1.0"],
  ["false", false, "(error object is a boolean value)"],
  ["'caf\\xe9', 0", bytes(99, 97, 102, 0xe9), "caf\ufffd"],
  ["setmetatable({}, {__tostring = function() return 'told' end})", expect.anything(), "told"],
  ["setmetatable({}, {__tostring = error})", expect.anything(), "(error object is a table value)"],
])("error(%s) keeps its value", async (argument, value, message) => {
  const lua = await open();
  expect(await failure(() => lua.run(`error(${argument})`))).toMatchObject({ value, message });
});

test("a syntax error has its line, and says whether more input could help", async () => {
  const lua = await open();
  expect(await failure(() => lua.load("\nx = = 1", { name: "a.lua" }))).toMatchObject({
    kind: "syntax",
    message: "a.lua:2: unexpected symbol near '='",
    frames: [{ file: "a.lua", line: 2 }],
    incomplete: false,
  });
  expect((await failure(() => lua.run("if x then"))).incomplete).toBe(true);
});

test("a long file name stays whole in frames", async () => {
  const lua = await open();
  const name = `${"folder/".repeat(20)}main.lua`;
  for (const source of ["error()", "?"]) {
    expect((await failure(() => lua.run(source, { name }))).frames).toEqual([
      { file: name, line: 1 },
    ]);
  }
});

test.each([new RangeError("boom"), { code: 1 }, "text", 5, Object.create(null)])(
  "a JS exception keeps its identity: %#",
  async (thrown) => {
    const raise = () => {
      throw thrown;
    };
    const lua = await open({ globals: { raise, reject: async () => raise() } });
    const sources = [
      "raise()",
      "reject()",
      "error(select(2, pcall(raise)), 0)",
      "coroutine.wrap(reject)()",
    ];
    for (const source of sources) {
      const error = await failure(() => lua.run(source));
      expect([error.kind, "cause" in error, error.frames[0].line]).toEqual(["runtime", true, 1]);
      expect(error.cause).toBe(thrown);
    }
  },
);

test("Lua sees a JS exception's name and message, and no more", async () => {
  const lua = await open({ globals: { raise: () => JSON.stringify(1n) } });
  const [name, message, joined, ...hidden] = lua.runSync(`
    local _, e = pcall(raise)
    return e.name, e.message, "failed: " .. e, e.stack, e.constructor`);
  expect([name, joined, hidden]).toEqual([
    "TypeError",
    `failed: ${message}`,
    [undefined, undefined],
  ]);
  expect(await failure(() => lua.run("pcall(raise) error('other')"))).not.toHaveProperty("cause");
});

test("a Lua error passes through JS as itself", async () => {
  const lua = await open({ globals: { call: (callback) => callback() } });
  const source = "local t = {} return select(2, pcall(call, function() error(t) end)) == t";
  expect(lua.runSync(source)).toEqual([true]);
  lua.globals.set("call", async (callback) => callback(await 0));
  expect(await lua.run(source)).toEqual([true]);
  const error = await failure(() => lua.run("call(function()\nerror('inner') end)"));
  expect(error).toMatchObject({ message: "script:2: inner", frames: [{ line: 2 }, { line: 1 }] });
});

test("to-be-closed variables close when an error ends the run", async () => {
  const lua = await open();
  const source =
    "local _ <close> = setmetatable({}, {__close = function(_, e) print(e) end}) error('e', 0)";
  await failure(() => lua.run(source));
  expect(lua.printed).toBe("e\n");
});

test("a script cannot fill the JS stack with arguments", async () => {
  const lua = await open({ globals: { call: (callback) => callback() } });
  const call = lua.load(`
    local count, levels = ...
    local function nest()
      levels = levels - 1
      if levels >= 0 then return call(nest, table.unpack({}, 2, count)) end
      return load("return " .. ("("):rep(190) .. "1" .. (")"):rep(190))()
    end
    return nest()`);
  for (const args of [
    [16_385, 1],
    [120_000, 1],
    [1000, 150],
  ]) {
    const { message } = await failure(() => call(...args));
    expect(message).toBe("script:5: too many arguments to a JS function");
  }
  expect([call(16_384, 1), call(90, 180)]).toEqual([1, 1]);
});

test("endless recursion is an error, in Lua and through JS", async () => {
  const lua = await open({ globals: { call: (callback) => callback() } });
  const overflow = await failure(() => lua.run("local function f() return 1 + f() end f()"));
  expect([overflow.message, overflow.frames.length]).toEqual([
    expect.stringContaining("stack overflow"),
    200,
  ]);
  const mutual = await failure(() => lua.run("local function f() call(f) end f()"));
  expect(mutual.message).toBe("C stack overflow");
  expect(lua.runSync("return call(function() return 1 end)")).toEqual([1]);
});

test.each([
  ["pcall(os.exit, 3)", 3, ""],
  ["os.exit(false)", 1, ""],
  ["pcall(call, function() os.exit() end)", 0, ""],
  ["coroutine.wrap(os.exit)(true, true)", 0, "closed\n"],
])("%s ends only the run", async (source, value, printed) => {
  const lua = await open({ globals: { call: (callback) => callback() } });
  const guard = "local _ <close> = setmetatable({}, {__close = function() print 'closed' end})";
  expect(await failure(() => lua.run(`${guard} ${source} print 'after'`))).toMatchObject({
    kind: "exit",
    value,
  });
  expect([lua.printed, lua.runSync("return 1")]).toEqual([printed, [1]]);
});

test("replacing a JS function's upvalue breaks only that function", async () => {
  const lua = await open({ globals: { f: () => 1, g: () => 2, date: new Date() } });
  const source = "debug.setupvalue(f, 1, ...) return pcall(f), g()";
  for (const value of [1, new Date()])
    expect(lua.runSync(source, { args: [value] })).toEqual([false, 2]);
});

test.each([
  [{ version: "5.1" }, TypeError],
  [{ libs: ["sting"] }, TypeError],
  [{ limits: { timeoutMs: Number.NaN } }, RangeError],
  [{ limits: { memoryBytes: 100 } }, /not enough memory/],
  [{ files: { "a.lua": 5 } }, /files\["a.lua"\]/],
  [{ globals: { a: [Symbol()] } }, /globals\.a\[0\]/],
])("bad options are refused: %j", async (options, expected) => {
  await expect(createLua(options)).rejects.toThrow(expected);
});

test("a file saved as UTF-16 gets a message that says so", async () => {
  const bytes = new Uint8Array(Buffer.from("\ufeffreturn 1", "utf16le"));
  const lua = await open({ files: { "wide.lua": bytes } });
  await expect(lua.run(bytes)).rejects.toThrow("the file is UTF-16");
  await expect(lua.run("require 'wide'")).rejects.toThrow("the file is UTF-16");
});

test.each([
  ["return date.x", "attempt to index an opaque JS object"],
  ["date.x = 1", "attempt to index an opaque JS object"],
  ["point.y = 1", "cannot set member 'y'"],
  ["return date .. {}", "attempt to concatenate"],
  ["print(table.unpack({}, 1, 20000))", "too many arguments"],
])("misusing a JS value is an error with a position: %s", async (source, text) => {
  const globals = { date: new Date(), point: expose({ x: 1 }, ["x"]), print() {} };
  const lua = await open({ globals });
  const error = await failure(() => lua.run(`\n${source}`, { name: "a.lua" }));
  expect(error.message).toMatch(new RegExp(`^a.lua:2: ${text}`));
  const catching = `return select(2, pcall(function()\n${source} end))`;
  expect(lua.runSync(catching, { name: "a.lua" })).toEqual([error.message]);
});

test("a host that runs out of stack gets the engine's error, and keeps its state", async () => {
  const lua = await open({ files: { a: "text" } });
  const nested = `return {${"type(".repeat(190)}1${")".repeat(190)}}`;
  const add = lua.load("return ... + 1");
  const uses = [
    () => add(1),
    () => lua.runSync(nested, { tables: "handle" })[0].release(),
    () => lua.check(nested),
    () => lua.globals.set("x", [{}]),
    () => lua.files.read("a"),
  ];
  for (const use of uses) {
    // On the way back from the very end of the stack, every amount of room is tried.
    let refusals = 0;
    const descend = () => {
      try {
        descend();
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        refusals++;
        use();
      }
    };
    descend();
    expect([refusals > 1, add(1)]).toEqual([true, 2]);
  }
});

test("an exception through WebAssembly is reported as itself, and closes the state", async () => {
  const lua = await open({
    globals: { call: (callback) => callback(), wait: () => new Promise(() => {}) },
  });
  const waiting = lua.run("wait()");
  const fault = new Error("fault");
  const random = vi.spyOn(Math, "random").mockImplementation(() => {
    throw fault;
  });
  const run = lua.run("pcall(call, function() math.randomseed() end)");
  random.mockRestore();
  await expect(run).rejects.toBe(fault);
  await expect(waiting).rejects.toBe(fault);
  await expect(lua.run("")).rejects.toMatchObject({
    message: "this Lua state has crashed",
    cause: fault,
  });
  expect((await open()).runSync("return 1")).toEqual([1]);
});
