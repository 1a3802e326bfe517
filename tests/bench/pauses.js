// The longest frames of a game that has 200 MB live and keeps replacing it:
// `node tests/bench/pauses.js`. A frame's own work takes a fraction of a millisecond.
import { createLua } from "lunette";

const FRAMES = 30_000;
const heaps = { records: "{ x = n, y = n }", strings: '"name " .. n' };

for (const [name, expression] of Object.entries(heaps)) {
  const lua = await createLua();
  const [frame] = await lua.run(`
    local live, n = {}, 0
    while collectgarbage("count") < 200 * 1024 do
      for _ = 1, 1000 do n = n + 1 live[n] = ${expression} end
    end
    return function()
      for _ = 1, 400 do n = n + 1 live[n * 7919 % #live + 1] = ${expression} end
    end`);
  const times = Array.from({ length: FRAMES }, () => {
    const start = performance.now();
    frame();
    return performance.now() - start;
  }).sort((left, right) => right - left);
  const longest = times.slice(0, 4).map((ms) => ms.toFixed(1));
  console.log(`${name.padEnd(10)}longest of ${FRAMES} frames, in ms: ${longest.join(", ")}`);
  lua.close();
}
