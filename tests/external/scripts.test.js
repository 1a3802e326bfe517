import { expect, test } from "vitest";
import { findScripts, judge } from "../lua/script.js";
import { realLua, runCommand } from "../support/command.js";

test.each(findScripts())("real Lua $version agrees with $name", (script) => {
  expect(judge(script, runCommand(realLua(script.version), script.source))).toBe("");
});
