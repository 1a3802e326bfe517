import { describe, expect, test } from "vitest";
import { asScript, programs } from "../bench/programs.js";
import { realLua, runCommand } from "../support/command.js";
import { runPackage } from "../support/package.js";

const firstLine = ({ stdout, failure }) => failure ?? stdout.split("\n")[0];

describe.each(programs)("$name returns its stated result", (program) => {
  const script = asScript(program);

  test.each([...new Set([program.version, "5.4"])])("on real Lua %s", (version) => {
    expect(firstLine(runCommand(realLua(version), script))).toBe(program.result);
  });

  test.each([true, false])("on Lunette with jit: %s", async (jit) => {
    const run = await runPackage({ version: program.version, jit }, script);
    expect(firstLine(run)).toBe(program.result);
  });
});
