import { describe, test } from "vitest";
import { realLua, versions } from "../support/command.js";
import { cases, checkCase } from "../support/command-cases.js";

describe.each(versions)("real Lua %s does what the command is tested to do", (version) => {
  test.each(Object.entries(cases))("%s", (_, given) => checkCase(realLua(version), given));
});
