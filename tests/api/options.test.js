import { createLua } from "lunette";
import { expect, test } from "vitest";
import { failure, open } from "./support.js";

test("a limit that is misspelled or misplaced is refused", async () => {
  await expect(createLua({ timeoutMs: 5 })).rejects.toThrow("belongs in the option limits");
  await expect(createLua({ limits: { timeout: 5 } })).rejects.toThrow('no limit "timeout"');
  const lua = await open();
  const chunk = lua.load("return 1");
  for (const options of [{ timeout: 5 }, { limits: { timeoutMs: 5 } }, { memoryBytes: 1e6 }]) {
    await expect(lua.run("return 1", options)).rejects.toThrow("timeoutMs");
    expect(() => chunk.runSync([], options)).toThrow("timeoutMs");
  }
  await expect(lua.run("", { signal: new AbortController() })).rejects.toThrow("AbortSignal");
  expect(chunk()).toBe(1);
});

test("a Map does not pass for an empty object", async () => {
  const map = new Map([["a", "b"]]);
  for (const name of ["files", "globals", "modules"]) {
    await expect(createLua({ [name]: map })).rejects.toThrow(`${name} is a plain object`);
  }
  const lua = await open();
  expect(() => lua.sandbox(map)).toThrow("grants is a plain object");
  expect(() => lua.sandbox(lua.table({ a: 1 }))).toThrow("grants is a plain object");
});

test("a nil among the grants or globals takes a standard name away", async () => {
  const lua = await open({ globals: { dofile: undefined } });
  const env = lua.sandbox({ print: undefined, os: null });
  expect(lua.runSync("return type(print), type(os)", { env })).toEqual(["nil", "nil"]);
  expect(lua.runSync("return type(dofile), type(print)")).toEqual(["nil", "function"]);
});

test("indexing an instance of a class names the remedy", async () => {
  const lua = await open({ globals: { when: new Date() } });
  expect((await failure(() => lua.run("return when.x"))).message).toContain("'expose'");
});

test("an option that was meant to confine a script does not pass unnoticed", async () => {
  for (const options of [{ lib: "safe" }, { sandbox: true }, { limit: { timeoutMs: 5 } }]) {
    await expect(createLua(options)).rejects.toThrow("there is no option");
  }
  const lua = await open({ label: "keys of the caller's own are let through" });
  const [env, chunk] = [lua.sandbox(), lua.load("return 1")];
  const mistakes = [
    [{ sandbox: env }, "use env"],
    [{ timeoutMS: 5 }, "use timeoutMs"],
    [env, "options are a plain object"],
    [[1, 2], "options are a plain object"],
  ];
  for (const [options, message] of mistakes) {
    expect(() => lua.runSync("return 1", options)).toThrow(message);
    expect(() => lua.load("return 1", options)).toThrow(message);
    expect(() => chunk.runSync([], options)).toThrow(message);
  }
  expect(() => lua.runSync("return {}", { tables: "handles" })).toThrow('"auto" or "handle"');
  expect(() => chunk.runSync("abc")).toThrow("args is an array");
  expect(lua.runSync("return 1", { label: "mine", timeout: undefined })).toEqual([1]);
});

test("the limits given to load hold for each call, unless the call has its own", async () => {
  const lua = await open();
  const count = lua.load("for _ = 1, ... do end return true", { instructions: 10_000 });
  expect((await failure(() => count(1e6))).kind).toBe("instructions");
  expect([count(10), count.runSync([1e6], { instructions: 1e7 })]).toEqual([true, [true]]);
  count.release();
  expect(() => count(1)).toThrow("cannot convert the function");
});
