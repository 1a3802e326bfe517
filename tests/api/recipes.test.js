import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../web/build/run.js";

const site = `globalThis.fetch = async (path) =>
  path === "/lua/text/shout.lua"
    ? new Response("return function(text) return text:upper() .. '!' end")
    : new Response("", { status: 404 });`;

const [, ...sections] = readFileSync(join(root, "docs/recipes.md"), "utf8").split("\n## ");

test.each(sections.map((section) => [section.split("\n")[0], section]))("%s", (_, section) => {
  const [, program, output] = /```js\n(.*?)```\s+```text\n(.*?)```/s.exec(section);
  const options = { input: site + program, cwd: root, encoding: "utf8", env: {} };
  expect(execFileSync(process.execPath, ["--input-type=module"], options)).toBe(output);
});
