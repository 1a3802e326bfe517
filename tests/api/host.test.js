import { createLua, nativeLibrary } from "lunette";
import { expect, test, vi } from "vitest";
import { bytes, failure, open, sleep } from "./support.js";

test("output comes in order, as text and as bytes, with characters kept whole", async () => {
  const writes = [];
  const record = (stream) => (text, data) => writes.push([stream, text, [...data]]);
  const lua = await open({
    stdout: record(1),
    stderr: record(2),
    globals: { mark: () => void writes.push("js") },
  });
  await lua.run("print('a', 1) mark() io.stderr:write('e') io.write('\\xc3') io.write('\\xa9')");
  expect(writes).toEqual([
    [1, "a\t1\n", [97, 9, 49, 10]],
    "js",
    [2, "e", [101]],
    [1, "", [0xc3]],
    [1, "é", [0xa9]],
  ]);
});

test("the console gets whole lines, and the rest when the run ends", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const lua = await createLua();
  lua.runSync("io.write('100', '%d') print('!') io.write('rest')");
  expect(log.mock.calls).toEqual([["100%d!"], ["rest"]]);
  log.mockRestore();
  lua.close();
});

test("an output callback may use the state, or throw", async () => {
  const cause = new Error("full");
  const stdout = (text) => {
    if (text === "stop\n") throw cause;
    lua.globals.set("seen", text);
  };
  const lua = await open({ stdout });
  lua.runSync("print 'a'");
  expect(lua.globals.get("seen")).toBe("a\n");
  expect((await failure(() => lua.run("pcall(print, 'stop') while true do end"))).cause).toBe(
    cause,
  );
});

test("stdin may come in any pieces, at once or later", async () => {
  const pieces = [
    "4",
    "",
    sleep(1, "2 ca"),
    bytes(0x66, 0xc3),
    sleep(2, bytes(0xa9, 10)),
    "rest",
    null,
  ];
  const lua = await open({ stdin: () => pieces.shift() });
  expect(await lua.run("return io.read('n', 'l', 'a', 'l')")).toEqual([
    42,
    " café",
    "rest",
    undefined,
  ]);
  expect((await open()).runSync("return io.read()")).toEqual([undefined]);
});

test("the host and the script see the same files", async () => {
  const lua = await open({ files: { "data/in.txt": "é", "/data/raw": bytes(0xff) }, cwd: "/data" });
  lua.runSync(
    "io.open('out.txt', 'w'):write(io.open('in.txt'):read('a'), #io.open('./raw'):read('a'))",
  );
  expect(lua.files.list()).toEqual(["data/in.txt", "data/out.txt", "data/raw"]);
  expect([lua.files.readText("data/out.txt"), lua.files.read("data/raw")]).toEqual([
    "é1",
    bytes(0xff),
  ]);
  expect([
    lua.files.delete("data/raw"),
    lua.files.delete("data/raw"),
    lua.files.read("none"),
  ]).toEqual([true, false, undefined]);
});

test("by default a script sees nothing of the host", async () => {
  const source =
    "return io.open(...) or false, os.getenv('PATH') or false, os.execute(), io.type(select(2, pcall(io.popen, 'true'))) or false";
  expect((await open()).runSync(source, { args: [import.meta.filename] })).toEqual([
    false,
    false,
    false,
    false,
  ]);
});

test("modules come from the host's values, files, native libraries and resolver", async () => {
  const lua = await open({
    modules: { given: { n: 1 } },
    files: {
      "lib/file.lua": "\ufeff#!/usr/bin/lua\r\nreturn {n = 2}",
      "native.so": nativeLibrary({ luaopen_native: () => ({ n: 3 }) }),
    },
    environ: { LUA_PATH: "lib/?.lua" },
    resolve: (name) => sleep(0, name === "far" ? "return {n = 4}" : undefined),
  });
  const source =
    "return require('given').n, require('file').n, require('native').n, require('far').n";
  expect(await lua.run(source)).toEqual([1, 2, 3, 4]);
  expect((await failure(() => lua.run("require 'none'"))).message).toContain(
    "module 'none' not found",
  );
});

test("a FileSystem serves files, and its errors become Lua's", async () => {
  const failing = (code) => {
    throw Object.assign(new Error(), { code });
  };
  const files = {
    open(path) {
      if (path === "reenter") lua.runSync("return 1");
      if (path !== "./m.lua") failing(path === "secret" ? "EACCES" : "ENOENT");
      const data = Buffer.from("return 7");
      return { read: (at, length) => data.subarray(at, at + length), size: () => data.length };
    },
  };
  const lua = await open({ files });
  const source =
    "return require('m'), io.open('./m.lua'):seek('end'), select(2, io.open('secret')), select(2, os.remove('x')), io.open('reenter')";
  expect(lua.runSync(source)).toEqual([
    7,
    8,
    "secret: Permission denied",
    "x: Read-only file system",
    undefined,
    "reenter: Input/output error",
    5,
  ]);
});

test("a seed and a clock make a run repeatable", async () => {
  const clock = { now: () => 86_400_000, elapsed: () => 1.5, utcOffset: () => 3600 };
  const source = "return os.time(), os.clock(), os.date('%d %H'), math.random(1e15), tostring({})";
  const [first, second, other] = await Promise.all(
    [1, 1, 2].map(async (seed) => (await open({ seed, clock })).runSync(source)),
  );
  expect(first).toEqual(second);
  expect(first.slice(0, 3)).toEqual([86_400, 1.5, "02 01"]);
  expect(other[3]).not.toBe(first[3]);
});

test("the version and the libraries are as chosen", async () => {
  const lua = await open({ version: "5.4", libs: ["base", "math"] });
  expect(lua.runSync("return _VERSION, type(math), string, io")).toEqual([
    "Lua 5.4",
    "table",
    undefined,
    undefined,
  ]);
});

test("close runs finalizers", async () => {
  const lua = await open();
  lua.runSync("kept = setmetatable({}, {__gc = function() print 'bye' error 'ignored' end})");
  lua.close();
  expect(lua.printed).toBe("bye\n");
});
