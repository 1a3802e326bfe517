import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { findRealLua, versions } from "../support/command.js";
import { cases, embeddings } from "./boundary.js";
import { engines as jsEngines } from "./engines.js";
import { chromiumHost, measureNative, nodeHost } from "./hosts.js";
import { libraryFolder, programs } from "./programs.js";
import { formatRow, formatSummary, heading } from "./report.js";

/** Scripts of their own, which run in Node and take none of the options. */
const surveys = {
  features: "Single features and compiling, against wasmoon",
  memory: "Peak memory, against wasmoon",
  growth: "Jobs at ten times their size",
  pauses: "Pauses with 200 MB live",
  lateness: "How late a time limit fires",
};

const usage = `Usage: npm run bench -- [options] [parts of program names, or sections]
  sections       boundary, ${Object.keys(surveys).join(", ")}
  --engines a,b  of lunette, interpreter (lunette with jit: false), wasmoon, fengari, native
  --runs n       timed runs after the warm-up (default 5)
  --chromium     run in Chromium instead of Node
  --json file    also write every time to a file`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    engines: { type: "string" },
    runs: { type: "string", default: "5" },
    chromium: { type: "boolean" },
    json: { type: "string" },
    help: { type: "boolean" },
  },
});

const known = [...Object.keys(jsEngines), "native"];
const present = known.filter((engine) => engine !== "native" || versions.some(findRealLua));
const engines = values.engines?.split(",") ?? present;
const runs = Number(values.runs);
const chosen = programs.filter(
  ({ name }) => positionals.length === 0 || positionals.some((part) => name.includes(part)),
);
const hasBoundary = positionals.length === 0 || positionals.includes("boundary");
const chosenSurveys = Object.keys(surveys).filter((name) =>
  positionals.length === 0 ? !values.chromium && !values.engines : positionals.includes(name),
);
const understood =
  (chosen.length > 0 || hasBoundary || chosenSurveys.length > 0) &&
  runs > 0 &&
  engines.every((name) => known.includes(name));
if (values.help || !understood) {
  console.log(usage);
  process.exit(values.help ? 0 : 1);
}

const host = values.chromium ? await chromiumHost() : nodeHost();
const require = createRequire(import.meta.url);
const peers = ["wasmoon", "fengari"].map((n) => `${n} ${require(`${n}/package.json`).version}`);
console.log(`${host.name}, ${cpus()[0]?.model}; ${peers.join(", ")}
Milliseconds, and speed relative to wasmoon. Every run has a fresh Lua state.
Warm: the fastest later run, compiling included. Cold: from loading the engine to the first result.`);

const rows = [];
const notes = [];

async function timeOf(engine, program) {
  const time = await (engine === "native" ? measureNative : host.measure)({
    engine,
    program,
    runs,
  });
  if (!time.failure) return time;
  notes.push(`${engine}, ${program.name}: ${time.failure}: ${time.detail.split("\n")[0]}`);
  // Fengari is Lua 5.3 with 32-bit integers, so some of its answers are known to differ.
  if (engine !== "fengari" && time.failure !== "n/a") process.exitCode = 1;
  return time;
}

if (chosen.length > 0) console.log(heading("Warm", engines));
for (const program of chosen) {
  if (program.missing) {
    notes.push(`${program.name} was left out: ${program.missing} is not in ${libraryFolder}`);
    continue;
  }
  const row = { program: { name: program.name, group: program.group }, times: {} };
  for (const engine of engines) row.times[engine] = await timeOf(engine, program);
  rows.push(row);
  console.log(formatRow(row, engines, "warm"));
}

const report = [
  ...formatSummary(rows, engines, "warm"),
  heading("Cold", engines),
  ...rows.map((row) => formatRow(row, engines, "cold")),
  ...formatSummary(rows, engines, "cold"),
];
if (chosen.length > 0) console.log(report.join("\n"));

const embedded = hasBoundary ? engines.filter((engine) => engine in embeddings) : [];
if (embedded.length > 0) console.log(heading("Between JS and Lua", embedded));
for (const name of embedded.length > 0 ? Object.keys(cases) : []) {
  const row = { program: { name, group: "boundary" }, times: {} };
  // A process gives only one cold time, so that takes the fastest of several processes.
  for (let round = 0; round < (cases[name].isCold ? runs : 1); round++) {
    for (const engine of embedded) {
      const time = await timeOf(engine, row.program);
      if (!(row.times[engine]?.warm < time.warm)) row.times[engine] = time;
    }
  }
  rows.push(row);
  console.log(formatRow(row, embedded, "warm"));
}
await host.close();

for (const name of chosenSurveys) {
  console.log(`\n${surveys[name]}`);
  const script = join(import.meta.dirname, `${name}.js`);
  if (spawnSync(process.execPath, [script], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}

console.log(["", ...notes].join("\n"));
if (values.json) writeFileSync(values.json, JSON.stringify({ host: host.name, rows }, null, 2));
