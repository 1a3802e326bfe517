// How long after its time limit each script stops: `node tests/bench/lateness.js [part of a name]`.
// Each script first loops until slices are at their largest, which is the worst moment to start.
import { createLua } from "lunette";
import { endless } from "../api/endless.js";

const TIMEOUT_MS = 100;
const warmUp =
  "local start = os.clock() repeat for _ = 1, 1e5 do end until os.clock() - start > 0.09";
const globals = { nothing() {}, ready: async () => {}, call: (callback) => callback() };

for (const [name, source] of Object.entries(endless)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  let lateness = Infinity;
  for (let attempt = 0; attempt < 3; attempt++) {
    const lua = await createLua({ globals, stdout() {} });
    const start = performance.now();
    const { kind } = await lua
      .run(`${warmUp} ${source}`, { timeoutMs: TIMEOUT_MS })
      .catch((error) => error);
    if (kind !== "timeout") throw new Error(`${name} did not time out`);
    lateness = Math.min(lateness, performance.now() - start - TIMEOUT_MS);
    lua.close();
  }
  console.log(`${name.padEnd(30)}${lateness.toFixed(1).padStart(8)} ms`);
}
