import { describe, expect, test } from "vitest";
import { findDifferences } from "../differential/compare.js";
import { versions } from "../support/command.js";

describe.each(versions)("generated programs under %s", (version) => {
  // Real Lua seeds its hashes anew each time, so checking it against itself shows that the
  // programs depend on no table order or address.
  test.each(["real", "interpreter", "jit"])("%s agrees with real Lua", async (subject) => {
    const options = { reference: "real", subject, version, seed: 1001, count: 500 };
    expect(await findDifferences(options)).toEqual([]);
  });

  test("a line hook sees the same statements as in real Lua", async () => {
    const options = { reference: "real", subject: "interpreter", version, count: 300, hot: 3 };
    expect(await findDifferences({ ...options, lines: true })).toEqual([]);
  });
});
