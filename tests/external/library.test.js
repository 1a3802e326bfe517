import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { versions } from "../support/command.js";
import { runnerFor } from "../support/runner.js";

const script = readFileSync(new URL("../differential/library.lua", import.meta.url), "utf8");
const subjects = [...script.matchAll(/^function cases\.(\w+)/gm)].map(([, name]) => name);

describe.each(versions)("random library calls under %s", (version) => {
  test.each(subjects)("%s agrees with real Lua", async (subject) => {
    const count = subject.includes("_") ? 100 : 5000;
    const source = `SUBJECT, SEED, COUNT = "${subject}", 1, ${count} ${script}`;
    const lines = async (name) => (await runnerFor(name, version)(source)).stdout.split("\n");
    const [expected, actual] = [await lines("real"), await lines("jit")];
    expect(expected).toHaveLength(count + 1);
    const first = expected.findIndex((line, index) => line !== actual[index]);
    expect(actual[first]).toBe(expected[first]);
  });
});
