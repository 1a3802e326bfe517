import { join } from "node:path";
import { build } from "esbuild";
import { publint } from "publint";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../../web/build/chromium.js";
import { root } from "../../web/build/run.js";
import { Consumer, checkPage, expected, pages } from "../support/consumer.js";

let consumer;
let browser;

beforeAll(async () => {
  consumer = new Consumer();
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  consumer?.remove();
});

test("the packed package runs in Node, by import, by require and as a command", () => {
  consumer.checkInNode();
});

test.each(Object.keys(pages))("it runs in a page and a worker with %s", async (name) => {
  await checkPage(browser, await pages[name](consumer));
});

test("it can be bundled for Node", async () => {
  const options = {
    entryPoints: ["server.js"],
    bundle: true,
    platform: "node",
    outfile: "server.cjs",
  };
  await build({ absWorkingDir: consumer.folder, ...options });
  expect(consumer.run("node", "server.cjs")).toBe(expected);
});

test("where compiling at run time is forbidden, it interprets", () => {
  expect(consumer.run("node", "forbidden.js")).toBe(`${expected} true`);
});

test("publint finds nothing", async () => {
  const pkgDir = join(consumer.folder, "node_modules/lunette");
  expect((await publint({ pkgDir, pack: false })).messages).toEqual([]);
});

test("its types accept good code and refuse bad", () => {
  consumer.write(
    "typed.ts",
    `import { createLua, expose, LuaError, type LuaFunction, multi, nativeLibrary } from "lunette";
    using lua = await createLua({
      version: "5.4",
      files: { "a.so": nativeLibrary({ luaopen_a: (name: string) => multi(name, 1) }) },
      globals: { point: expose({ x: 1 }, ["x"]) },
    });
    const results: unknown[] = await lua.run("return ...", { args: [1], env: lua.sandbox() });
    const next: number = lua.globals.get<LuaFunction<number>>("f")(results);
    export const line = (error: unknown) => (error instanceof LuaError ? error.frames[0]?.line : next);
    // @ts-expect-error
    createLua({ version: "5.1" });
    // @ts-expect-error
    expose({ x: 1 }, ["y"]);`,
  );
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  expect(
    consumer.run("node", join(root, "node_modules/typescript/bin/tsc"), ...options, "typed.ts"),
  ).toBe("");
});
