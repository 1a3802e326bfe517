import { cases, embeddings } from "./boundary.js";
import { engines } from "./engines.js";

/** V8 optimises wasm in the background, and only later calls get the better code. */
const WARM_UP_RUNS = 2;
/** A slow engine stops early, once it has one warm time. */
const BUDGET_MS = 5000;

/**
 * Takes the first run as cold, and the fastest of the later ones as warm.
 * `runOnce` gives { result, ms, totalMs }, where the total includes starting the engine.
 */
export async function sample(program, runs, runOnce) {
  const start = performance.now();
  const samples = [];
  try {
    while (samples.length < 1 + WARM_UP_RUNS + runs) {
      const run = await runOnce();
      if (run.result !== program.result) return { failure: "wrong", detail: String(run.result) };
      samples.push(run);
      if (samples.length > 1 && performance.now() - start > BUDGET_MS) break;
    }
  } catch (error) {
    return { failure: "error", detail: error.message };
  }
  return { cold: samples[0].totalMs, warm: Math.min(...samples.slice(1).map(({ ms }) => ms)) };
}

async function measureBoundary(engine, name, runs) {
  const { prepare, result, isCold } = cases[name];
  const before = performance.now();
  const work = await prepare(await embeddings[engine]());
  const times = await sample({ result }, runs, async () => {
    const start = performance.now();
    const result = await work();
    const end = performance.now();
    return { result, ms: end - start, totalMs: end - before };
  });
  return isCold ? { ...times, warm: times.cold } : times;
}

/** Times one program on one engine. It expects a process or page of its own. */
export function measure({ engine, program, runs }) {
  if (program.group === "boundary") return measureBoundary(engine, program.name, runs);
  let open;
  return sample(program, runs, async () => {
    await new Promise((resolve) => setTimeout(resolve, 10));
    const before = performance.now();
    open ??= await engines[engine]();
    const state = await open(program.version);
    if (program.prelude) await state.run(program.prelude);
    const start = performance.now();
    const result = await state.run(program.source);
    const end = performance.now();
    state.close();
    return { result, ms: end - start, totalMs: end - before };
  });
}
