import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createLua } from "lunette";
import { expect, test } from "vitest";
import { libraryFolder } from "../bench/programs.js";

const paths = readdirSync(libraryFolder, { recursive: true }).filter((path) =>
  path.endsWith(".lua"),
);

const instructionsOf = (lua, source) =>
  lua
    .bytecode(source)
    .flatMap(({ instructions }) =>
      instructions.map(({ opcode, operands, line }) => `${line} ${opcode} ${operands}`),
    );

// Penlight and luacheck need 5.4.
test("real libraries compile to the same instructions once rewritten", async () => {
  const lua = await createLua({ version: "5.4" });
  let names = 0;
  for (const path of paths) {
    const source = readFileSync(join(libraryFolder, path), "utf8");
    const rewritten = lua.rewriteEnv(source);
    expect(instructionsOf(lua, rewritten.source), path).toEqual(instructionsOf(lua, source));
    expect(lua.rewriteEnv(rewritten.source).names, path).toEqual([]);
    expect(
      rewritten.names.filter(({ instruction }) => !instruction),
      path,
    ).toEqual([]);
    names += rewritten.names.length;
  }
  expect(names).toBeGreaterThan(1000);
});
