import { createLua, LuaError } from "lunette";
import { expect, test } from "vitest";
import { collect, files, programs } from "./support.js";

async function stepsOf(source, kind, options) {
  const lua = await createLua({ stdout() {}, ...options });
  return [...lua.trace(source)].filter((step) => step.kind === kind);
}

test.each(programs)("the steps of $name", async ({ name, source }) => {
  const lua = await createLua({ files, stdout() {} });
  const { steps } = collect(lua.trace(source, { name }));
  const lines = steps
    .filter(({ quiet }) => !quiet)
    .map(({ kind, file, line, span, text }) => {
      const isExact = file === name && kind !== "line" && kind !== "call";
      const marked = isExact
        ? `  <${source.slice(span.start, span.end).slice(0, 30).split("\n")[0]}>`
        : "";
      return `${file === name ? "" : file}:${line} ${kind}: ${text}${marked}\n`;
    });
  await expect(lines.join("")).toMatchFileSnapshot(`programs/${name.replace(".lua", ".steps")}`);
});

test("an access to a global says how its _ENV was declared", async () => {
  const source = `a = 1
    local function f(_ENV) return function() return b end end
    f({})()
    local _ENV = {}
    ${"long".repeat(20)} = 1
    local t = {}; t.c = (d)`;
  const steps = await stepsOf(source, "env");
  expect(
    steps.map(({ name, access, binding }) => `${name.slice(0, 4)} ${access} ${binding}`),
  ).toEqual(["a write upvalue", "b read parameter", "long write local", "d read local"]);
  expect(steps.map((step) => !!step.environment.isGlobals)).toEqual([true, false, false, false]);
});

test("each hop names its event and its kind of handler", async () => {
  const source = `local base = setmetatable({}, { __index = function() return 1 end })
    local _ = setmetatable({}, { __index = base }).x, setmetatable({}, {}).x`;
  const hops = (await stepsOf(source, "meta")).filter(({ quiet }) => !quiet);
  expect(hops.map(({ event, handler }) => `${event} ${handler}`)).toEqual([
    "__index table",
    "__index function",
    "__index none",
  ]);
});

test("spans count UTF-16 units, past a byte order mark, a shebang and CRLF", async () => {
  const source = '\uFEFF#!/bin/lua\r\nlocal s = "é😀"; answer = s\r\n';
  const [step] = await stepsOf("require 'm'", "env", { files: { "m.lua": source } }).then((all) =>
    all.slice(-1),
  );
  expect([step.file, step.line, source.slice(step.span.start, step.span.end)]).toEqual([
    "./m.lua",
    2,
    "answer",
  ]);
});

test("a binary chunk is traced without its source", async () => {
  const steps = await stepsOf(
    "load(string.dump(load('x = 1')))() load(string.dump(load('y = 1'), true))()",
    "env",
  );
  expect(steps.filter(({ access }) => access === "write").map(({ name }) => name)).toEqual(["x"]);
});

test("a trace runs only as far as it is read, and can be left", async () => {
  let output = "";
  const lua = await createLua({
    stdout: (text) => {
      output += text;
    },
  });
  for (const step of lua.trace("n = 0 while true do n = n + 1 print(n) end")) {
    if (step.kind === "output" && step.output === "3\n") break;
  }
  expect(output).toBe("1\n2\n3\n");
  expect(lua.runSync("return n")).toEqual([3]);
});

test("a trace returns the results, and throws the error after its step", async () => {
  const lua = await createLua();
  const trace = lua.trace("return ...", { args: [1, "two"] });
  let next = trace.next();
  while (!next.done) next = trace.next();
  expect(next.value).toEqual([1, "two"]);

  const { steps, error } = collect(lua.trace("local t\nreturn t.x", { name: "bad.lua" }));
  expect(error).toBeInstanceOf(LuaError);
  expect(steps.at(-1)).toMatchObject({
    kind: "error",
    line: 2,
    caught: false,
    value: { text: error.message },
  });
  expect(collect(lua.trace("x =")).error.kind).toBe("syntax");
  expect(collect(lua.trace("while true do end", { instructions: 1000 })).error.kind).toBe(
    "instructions",
  );
});

test("other runs in the same state are not traced", async () => {
  const lua = await createLua({ globals: { host: () => lua.runSync("inner = 1") } });
  const names = [];
  for (const step of lua.trace("host() outer = 1")) {
    lua.runSync("between = {} collectgarbage()");
    if (step.kind === "env") names.push(step.name);
  }
  expect(names).toEqual(["host", "outer"]);
});

test("tracing runs no metamethod, and changes neither addresses nor memory", async () => {
  const source = `local calls = 0
    local function spy() calls = calls + 1 end
    local t = setmetatable({}, { __index = spy, __tostring = spy, __len = spy, __pairs = spy, __eq = spy })
    local function pass(...) return ... end
    kept = pass(t, {})
    print(calls, {}, pass, collectgarbage("count"))`;
  const outputs = [];
  const stdout = (text) => outputs.push(text);
  (await createLua({ stdout, jit: false })).runSync(source);
  collect((await createLua({ stdout, jit: false })).trace(source));
  expect(outputs[0]).toMatch(/^0\ttable/);
  expect(outputs[1]).toBe(outputs[0]);
});

test("a function that is already hot is traced in full", async () => {
  const lua = await createLua();
  lua.runSync(
    "function sum(n) local s = 0 for i = 1, n do s = s + step end return s end step = 1 for i = 1, 300 do sum(1000) end",
  );
  const reads = [...lua.trace("sum(5000)")].filter(({ name }) => name === "step");
  expect(reads).toHaveLength(5000);
});
