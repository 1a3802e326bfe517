import { describe, expect, test } from "vitest";
import { versions } from "../support/command.js";
import { findDifferences } from "./compare.js";

describe.each(versions)("generated programs under %s", (version) => {
  test.each([
    "jit",
    "compile",
    "exits",
    "collect",
    "early",
    "early-exits",
    "early-collect",
    "trace",
  ])("%s agrees with the interpreter", async (subject) => {
    const options = { reference: "interpreter", subject, version, count: 100 };
    expect(await findDifferences(options)).toEqual([]);
  });
});
