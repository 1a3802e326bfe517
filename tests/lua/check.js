// Runs the scripts on any Lua; see README.md.
import { parseArgs } from "node:util";
import { runnerFor } from "../support/runner.js";
import { findScripts, judge } from "./script.js";

const { values, positionals } = parseArgs({
  options: { with: { type: "string", default: "real" }, lua: { type: "string", default: "5.5" } },
  allowPositionals: true,
});
const run = runnerFor(values.with, values.lua);
const scripts = findScripts(positionals.length > 0 ? positionals : undefined).filter(
  ({ version }) => version === values.lua,
);

let passed = 0;
for (const script of scripts) {
  const faults = judge(script, await run(script.source));
  if (faults) console.log(`FAIL ${script.name}\n${faults}\n`);
  else passed++;
}
console.log(`${passed} of ${scripts.length} scripts pass under ${values.lua}`);
process.exitCode = passed === scripts.length ? 0 : 1;
