import { describe, expect, test } from "vitest";
import { failure, open } from "./support.js";

/** Each gives a way to run code that is confined. */
const confinements = {
  "a sandbox": async (grants) => {
    const lua = await open();
    const env = lua.sandbox(grants);
    return (source, options) => lua.runSync(source, { env, ...options });
  },
  "a sandbox in a state with no libraries": async (grants) => {
    const lua = await open({ libs: [] });
    const env = lua.sandbox(grants);
    return (source, options) => lua.runSync(source, { env, ...options });
  },
  "a safe state": async (globals) => {
    const lua = await open({ libs: "safe", globals });
    return (source, options) => lua.runSync(source, options);
  },
};

describe.each(Object.entries(confinements))("%s", (_, confine) => {
  test("has these names and no others", async () => {
    const run = await confine({ granted: 1 });
    const names = (table) =>
      run(
        `local t = {} for k in pairs(${table}) do t[#t + 1] = k end table.sort(t) return table.concat(t, " ")`,
      )[0];
    expect(names("_G")).toBe(
      "_G _VERSION assert coroutine error getmetatable granted ipairs load math next os pairs pcall print " +
        "rawequal rawget rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcall",
    );
    expect(names("os")).toBe("clock date difftime time");
    expect(run("return string.dump, ('').dump, getmetatable(''), _G == _ENV")).toEqual([
      undefined,
      undefined,
      undefined,
      true,
    ]);
  });

  test("loads only text, and into itself", async () => {
    const [binary] = (await open()).runSync("return string.dump(function() end)", {
      strings: "bytes",
    });
    const run = await confine({ binary });
    expect(
      run(
        "load('x = 1')() return x, load('return _ENV')() == _ENV, load('return y', 'n', 't', {y = 2})()",
      ),
    ).toEqual([1, true, 2]);
    for (const call of [
      "load(binary)",
      "load(binary, 'n', 'b')",
      "load(binary, 'n', 'bt', {})",
      "load(coroutine.wrap(function() coroutine.yield(binary) end))",
    ]) {
      expect(run(`return ${call}`)).toEqual([
        undefined,
        expect.stringContaining("attempt to load a binary chunk"),
      ]);
    }
    expect((await failure(() => run(binary))).kind).toBe("syntax");
  });

  test("cannot change the methods of strings", async () => {
    const run = await confine();
    expect(
      run("string.upper = nil string.extra = print return ('a'):upper(), ('a').extra, '1' + 1"),
    ).toEqual(["A", undefined, 2]);
  });

  test("is held to limits", async () => {
    const run = await confine();
    const source =
      "setmetatable({}, {__gc = function() while true do end end}) for i = 1, 1e7 do local _ = {} end";
    expect((await failure(() => run(source, { instructions: 1e9, timeoutMs: 100 }))).kind).toBe(
      "timeout",
    );
  });
});

test("no table is reachable from two sandboxes, or from one and the host", async () => {
  const lua = await open();
  const reach = lua.load(`
    local seen, getmetatable = {}, (...).getmetatable
    local function visit(value)
      if type(value) ~= "table" or seen[value] then return end
      seen[value] = true
      visit(getmetatable(value))
      for key, field in next, value do visit(key) visit(field) end
    end
    visit(...) visit(getmetatable("")) visit(getmetatable(io.stdout))
    return seen`);
  const grants = { config: { list: [] } };
  const environments = [lua.globals, lua.sandbox(grants), lua.sandbox(grants)];
  const tables = environments.flatMap((env) => {
    const [seen] = reach.runSync([env], { tables: "handle" });
    return [...seen.entries({ tables: "handle" })].map(([table]) => table);
  });
  expect(tables.length).toBeGreaterThan(30);
  expect(new Set(tables).size).toBe(tables.length);
});

test("each sandbox has its own random numbers", async () => {
  const lua = await open();
  const [expected] = lua.runSync(
    "math.randomseed(1) local n = math.random(1e9) math.randomseed(1) return n",
  );
  lua.runSync("math.randomseed(2) math.random()", { env: lua.sandbox() });
  expect(lua.runSync("return math.random(1e9)")).toEqual([expected]);
});

test("a sandbox gets whole libraries, whatever the host has done to its own", async () => {
  const lua = await open();
  lua.runSync("table.concat = nil pairs = nil");
  const env = lua.sandbox();
  lua.runSync("function string.shout(s) return s:upper() .. '!' end");
  expect(lua.runSync("return ('a'):shout(), string.dump ~= nil")).toEqual(["A!", true]);
  expect(lua.runSync("return table.concat{1, 2}, type(pairs), string.shout", { env })).toEqual([
    "12",
    "function",
    undefined,
  ]);
});

test("a sandbox's finalizer takes no time from other runs", async () => {
  const lua = await open({ limits: { instructions: 1e7 } });
  const trap = "kept = setmetatable({}, {__gc = function() print 'ran' while true do end end})";
  const env = lua.sandbox();
  lua.runSync(`${trap} ${trap}`, { env });
  expect(lua.runSync("collectgarbage() return 1")).toEqual([1]);
  lua.close();
  expect(lua.printed).toBe("");
});

test("compiled code is confined in the same way", async () => {
  const lua = await open({ stress: { compile: true } });
  const source = `
    local found, meta, plain = 0, {__gc = function() print "ran" end}, {}
    kept = {}
    for i = 1, 2e4 do
      if getmetatable(i > 1e4 and "" or plain) or ("").dump then found = found + 1 end
      kept[i] = setmetatable({}, i > 1e4 and meta or plain)
    end
    return found`;
  expect(lua.runSync(source, { env: lua.sandbox() })).toEqual([0]);
  lua.close();
  expect(lua.printed).toBe("");
});

test("a safe state can require the host's modules, and nothing else", async () => {
  const lua = await open({
    libs: "safe",
    modules: { answer: { value: 42 } },
    files: { "a.lua": "" },
  });
  expect(
    lua.runSync("return require('answer').value, pcall(require, 'a'), (pcall(require, 'io'))"),
  ).toEqual([42, false, false]);
});

test("many sandboxes and environments take flat memory", async () => {
  const lua = await open({ limits: { memoryBytes: 2e6 } });
  const chunk = lua.load("total = price * 2 return total");
  let total = 0;
  for (let price = 0; price < 50_000; price++) total += chunk.runSync([], { env: { price } })[0];
  for (let price = 0; price < 5000; price++)
    total += (await chunk.run([], { env: lua.sandbox({ price }) }))[0];
  expect(total).toBe(49_999 * 50_000 + 4999 * 5000);
});

test.each([["safe"], [["base"]]])("with libs %j, require asks the resolver", async (libs) => {
  const [binary] = (await open()).runSync("return string.dump(function() end)");
  const sources = {
    counter: "loads = (loads or 0) + 1 return { name = ..., io = io, given = require 'given' }",
    silent: "",
    broken: "x =",
    binary,
  };
  const resolve = async (name) => sources[name];
  const lua = await open({ libs, resolve, modules: { given: 7 }, files: { "file.lua": "" } });
  expect(
    await lua.run("return require 'counter', require 'counter' == require 'counter', loads"),
  ).toEqual([{ name: "counter", given: 7 }, true, 1]);
  expect(await lua.run("return require 'silent', package")).toEqual([true, undefined]);
  await expect(lua.run("require 'broken'")).rejects.toThrow("broken:1: unexpected symbol");
  await expect(lua.run("require 'binary'")).rejects.toThrow("attempt to load a binary chunk");
  await expect(lua.run("require 'file'")).rejects.toThrow("script:1: module 'file' not found");
  expect(await (await open({ libs, resolve })).run("return require 'silent'")).toEqual([true]);
});

test("closing a safe state runs finalizers, but not for long", async () => {
  const lua = await open({ libs: "safe" });
  lua.runSync("kept = setmetatable({}, { __gc = function() print 'ran' while true do end end })");
  lua.close();
  expect(lua.printed).toBe("ran\n");
});
