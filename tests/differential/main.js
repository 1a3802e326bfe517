import { parseArgs } from "node:util";
import { configurations } from "../support/package.js";
import { asScript, compare, defaultHot } from "./compare.js";
import { generate } from "./generate.js";

const usage = `Usage: npm run differential -- [options]
  --subject name    what to check (default jit): ${Object.keys(configurations).join(", ")},
                    or a command line that takes a script
  --reference name  what to trust, named the same way (default real: LUA55 or LUA54)
  --lua version     5.5 (default) or 5.4
  --seed n          the first program (default 1)
  --count n         how many programs (default 1000)
  --hot n           the turns of a hot loop
  --lines           also compare what a line hook sees
  --max n           stop after this many differences (default 10)
  --no-reduce       report differences without reducing their programs
  --print           print the first program as a script, and run nothing`;

const text = (fallback) => ({ type: "string", default: fallback });
const { values } = parseArgs({
  options: {
    subject: text("jit"),
    reference: text("real"),
    lua: text("5.5"),
    seed: text("1"),
    count: text("1000"),
    max: text("10"),
    hot: { type: "string" },
    "no-reduce": { type: "boolean" },
    lines: { type: "boolean" },
    print: { type: "boolean" },
    help: { type: "boolean" },
  },
});
const { subject, reference, lua: version, lines } = values;
const [seed, count] = [Number(values.seed), Number(values.count)];
const hot = Number(values.hot ?? defaultHot(subject));

async function check() {
  const reduces = !values["no-reduce"];
  let [checked, differences] = [0, 0];
  for await (const result of compare({
    subject,
    reference,
    version,
    seed,
    count,
    hot,
    reduces,
    lines,
  })) {
    if (++checked % 5000 === 0) console.error(`${checked} programs so far`);
    if (!result.report) continue;
    console.log(`Seed ${result.seed} differs:\n${result.report}\n`);
    if (++differences >= Number(values.max)) break;
  }
  console.log(`${checked} programs in ${process.uptime().toFixed(0)} s; ${differences} differ`);
  process.exitCode = checked > 0 && differences === 0 ? 0 : 1;
}

if (values.help) console.log(usage);
else if (values.print) console.log(asScript([generate(seed, version)], hot, lines));
else await check();
