import { describe, expect, test } from "vitest";
import { configurations, runPackage } from "../support/package.js";
import { findScripts, judge } from "./script.js";

const scripts = findScripts();

const ways = ["interpreter", "jit", "compile", "exits", "early", "early-exits"];

describe.each(ways)("%s", (configuration) => {
  test.each(scripts)("$name under $version", async (script) => {
    const options = { ...configurations[configuration], version: script.version };
    expect(judge(script, await runPackage(options, script.source))).toBe("");
  });
});

// The others take millions of steps.
const isShort = ({ name }) => !/^(jit|limits|collector|library)\/|tail-calls/.test(name);

test.each(scripts.filter(isShort))("trace $name under $version", async (script) => {
  const options = { ...configurations.trace, version: script.version };
  expect(judge(script, await runPackage(options, script.source))).toBe("");
});
