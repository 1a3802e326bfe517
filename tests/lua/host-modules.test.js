// The parts of `require` that a script cannot set up by itself.
import { createLua, nativeLibrary } from "lunette";
import { describe, expect, test } from "vitest";
import { versions } from "../support/command.js";

describe.each(versions)("under %s", (version) => {
  async function run(options, source) {
    const lua = await createLua({ version, ...options });
    try {
      return await lua.run(source);
    } finally {
      lua.close();
    }
  }

  const share = `/usr/local/share/lua/${version}`;
  const lib = `/usr/local/lib/lua/${version}`;
  const path = [share, lib, "."].map((folder) => `${folder}/?.lua;${folder}/?/init.lua`).join(";");
  const cpath = `${lib}/?.so;${lib}/loadall.so;./?.so`;
  const suffix = version.replace(".", "_");

  test.each([
    [{}, [path, cpath]],
    [{ LUA_PATH: "a/?.lua", LUA_CPATH: "" }, ["a/?.lua", ""]],
    [{ LUA_PATH: "a/?;;b/?", LUA_CPATH: ";;" }, [`a/?;${path};b/?`, cpath]],
    [{ LUA_PATH: ";;b/?;;", LUA_CPATH: "a/?;;" }, [`${path};b/?;;`, `a/?;${cpath}`]],
    [{ LUA_PATH: "a", [`LUA_PATH_${suffix}`]: "b", [`LUA_CPATH_${suffix}`]: "c" }, ["b", "c"]],
  ])("the environment %j gives the search paths", async (environ, expected) => {
    expect(await run({ environ }, "return package.path, package.cpath")).toEqual(expected);
  });

  test("dots are folders, init.lua stands for its folder, and a file comes before it", async () => {
    const files = { "a/b.lua": "return 1", "a/init.lua": "return 2", "a/b/init.lua": "return 3" };
    expect(await run({ files }, "return require('a.b')")).toEqual([1, "./a/b.lua"]);
    expect(await run({ files }, "return require('a')")).toEqual([2, "./a/init.lua"]);
  });

  const library = (...symbols) =>
    nativeLibrary(Object.fromEntries(symbols.map((name) => [name, (asked) => `${name} ${asked}`])));
  const files = {
    "net/core.so": library("luaopen_net_core"),
    "zip-v2.so": library("luaopen_zip"),
    "kit.so": library("luaopen_kit_part"),
    "both.so": library("luaopen_both"),
    "both.lua": "return 'Lua first'",
  };

  test.each([
    ["net.core", "luaopen_net_core net.core", "./net/core.so"],
    ["zip-v2", "luaopen_zip zip-v2", "./zip-v2.so"],
    ["kit.part", "luaopen_kit_part kit.part", "./kit.so"],
    ["both", "Lua first", "./both.lua"],
  ])("require finds %s among native libraries", async (name, ...expected) => {
    expect(await run({ files }, `return require("${name}")`)).toEqual(expected);
  });

  test("a missing symbol reads differently from a missing file", async () => {
    await expect(run({ files }, "require('kit')")).rejects.toThrow(
      /error loading module 'kit' from file '\.\/kit\.so':\n\t.*luaopen_kit/,
    );
    await expect(run({ files }, "require('kit.other')")).rejects.toThrow(
      "no module 'kit.other' in file './kit.so'",
    );
    const stages = `local function stage(...) return select(3, package.loadlib(...)) end
      return stage("./kit.so", "absent"), stage("./absent.so", "f"), package.loadlib("./kit.so", "*")`;
    expect(await run({ files }, stages)).toEqual(["init", "open", true]);
  });
});
