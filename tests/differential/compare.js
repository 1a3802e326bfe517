import { readFileSync } from "node:fs";
import { runnerFor } from "../support/runner.js";
import { generate } from "./generate.js";
import { reduce } from "./reduce.js";
import { render } from "./statements.js";

const harness = readFileSync(new URL("harness.lua", import.meta.url), "utf8");
const BATCH_SIZE = 50;

/** A script that any Lua runs by itself. */
export function asScript(programs, hot, lines = false) {
  const runs = programs.map(
    (body, index) => `run(${index}, ${hot}, [==[\n${render(body)}]==], ${lines})\n`,
  );
  return harness + runs.join("");
}

/** Each program's output. A crash is the end of the output of the program that it happened in. */
async function outputs(runner, programs, hot, lines) {
  const timeoutMs = 10_000 + 1000 * programs.length;
  const { stdout, failure } = await runner(asScript(programs, hot, lines), { timeoutMs });
  const parts = stdout.split(/^#### \d+\n/m).slice(1);
  if (failure !== undefined) parts.push(`${parts.pop() ?? ""}stopped: ${failure}\n`);
  return parts;
}

function firstMismatch(expected, actual) {
  const [a, b] = [expected.split("\n"), actual.split("\n")];
  const at = a.findIndex((line, index) => line !== b[index]);
  return `  expected: ${a.at(at)}\n    actual: ${b.at(at)}`;
}

/** Tracing, and collecting at every allocation, are too slow for long loops. */
const turns = { trace: 12, collect: 12, early: 200, "early-exits": 200, "early-collect": 60 };
export const defaultHot = (subject) => turns[subject] ?? 1500;

/** Yields { seed, report } for each program; the report is text if the two sides differ. */
export async function* compare({ reference, subject, version, seed, count, ...options }) {
  const { hot = defaultHot(subject), reduces = true, lines } = options;
  const runners = [reference, subject].map((name) => runnerFor(name, version));
  const runBoth = async (programs) => [
    await outputs(runners[0], programs, hot, lines),
    await outputs(runners[1], programs, hot, lines),
  ];
  async function mismatch(program) {
    const [[expected], [actual = ""]] = await runBoth([program]);
    return expected !== actual && firstMismatch(expected, actual);
  }
  async function explain(program, expected, actual = "") {
    if (!reduces) return firstMismatch(expected, actual);
    if (!(await mismatch(program))) {
      return `${firstMismatch(expected, actual)}\nOnly after the programs before it in its batch.`;
    }
    const small = await reduce(program, mismatch);
    return `${render(small)}${await mismatch(small)}`;
  }

  const end = seed + count;
  for (let next = seed; next < end;) {
    const length = Math.min(BATCH_SIZE, end - next);
    const programs = Array.from({ length }, (_, index) => generate(next + index, version));
    const [expected, actual] = await runBoth(programs);
    // After a crash, the next batch starts with the following program.
    for (let index = 0; index < Math.max(1, Math.min(expected.length, actual.length)); index++) {
      const output = expected[index] ?? "";
      const unusable = /^(does not compile|stopped):.*/m.exec(output)?.[0] ?? (!output && "silent");
      let report = unusable ? `${reference} did not run it: ${unusable}` : undefined;
      if (output !== actual[index])
        report ??= await explain(programs[index], output, actual[index]);
      yield { seed: next++, output, report };
    }
  }
}

/** The reports of the first few differences, for tests. */
export async function findDifferences(options) {
  const reports = [];
  for await (const { seed, report } of compare({ seed: 1, ...options })) {
    if (report && reports.push(`seed ${seed}\n${report}`) === 3) break;
  }
  return reports;
}
