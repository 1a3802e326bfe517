// Runs Lua's official test suite, which stays outside this repository.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { configurations } from "../support/package.js";
import { runnerFor } from "../support/runner.js";

const usage = `Usage: npm run suite -- <the testes folder> [files] [options]
Runs all.lua with _U=true, or the named files alone, under the suite's own version of Lua.
  --each       run every file alone
  --with a,b   of ${Object.keys(configurations).join(", ")} (default interpreter,jit),
               real, or a command line that takes a script
  --timeout n  seconds for each run (default 600)
  --verbose    show all output, and not only the end of a failure`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    each: { type: "boolean" },
    with: { type: "string", default: "interpreter,jit" },
    timeout: { type: "string", default: "600" },
    verbose: { type: "boolean" },
    help: { type: "boolean" },
  },
});
const [given = "", ...named] = positionals;
// npm runs scripts in the project's root, and notes where the user was.
const folder = resolve(process.env.INIT_CWD ?? ".", given);
if (values.help || !existsSync(join(folder, "all.lua"))) {
  console.log(usage);
  process.exit(values.help ? 0 : 1);
}

const all = readFileSync(join(folder, "all.lua"), "latin1");
const version = /"Lua (5\.\d)"/.exec(all)[1];
const listed = Array.from(all.matchAll(/(?:do|load)file\(["'](\w+\.lua)/g), (match) => match[1]);
const files = named.length > 0 ? named : values.each ? [...new Set(listed)].sort() : ["all.lua"];

/** A file alone gets the settings that all.lua derives from _U. */
function driver(file) {
  const derived = file === "all.lua" ? "" : "_soft, _port, _nomsg = true, true, true";
  return `_U = true ${derived} assert(loadfile(${JSON.stringify(file)}))()`;
}

let failures = 0;
for (const name of values.with.split(",")) {
  const run = runnerFor(name, version);
  for (const file of files) {
    const start = performance.now();
    const how = { name: "driver.lua", folder, timeoutMs: values.timeout * 1000 };
    const { stdout, failure } = await run(driver(file), how);
    const unfinished = file === "all.lua" && !stdout.includes("final OK");
    const problem = failure ?? (unfinished ? 'it ended without "final OK"' : undefined);
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    if (values.verbose) console.log(stdout);
    console.log(
      `${problem === undefined ? "ok  " : "FAIL"} ${version} ${name} ${file} (${seconds} s)`,
    );
    if (problem === undefined) continue;
    failures++;
    const ending = [...stdout.trimEnd().split("\n").slice(-3), problem].join("\n");
    console.log(ending.replace(/^/gm, "    "));
  }
}
process.exitCode = failures === 0 ? 0 : 1;
