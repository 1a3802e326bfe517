// The longest frames of a game that has 200 MB live and keeps replacing it:
// `npm run bench -- pauses`. A frame's own work takes a fraction of a millisecond.
import { createLua } from "lunette";
import { startStopwatch } from "./stopwatch.js";

const FRAMES = 30_000;
const inList = (value) => [`live[n] = ${value}`, `live[n * 7919 % #live + 1] = ${value}`];
/** How the heap is filled, and how it is replaced. */
const heaps = {
  records: inList("{ x = n, y = n }"),
  strings: inList('"name " .. n'),
  closures: inList("(function(x) return function() return x end end)(n)"),
  "one dictionary": ["live[-n] = { n } size = n", "live[-n], live[size - n] = { n }, nil"],
};

for (const [name, [fill, replace]] of Object.entries(heaps)) {
  const lua = await createLua();
  const [frame] = await lua.run(`
    local live, n, size = {}, 0, 0
    while collectgarbage("count") < 200 * 1024 do
      for _ = 1, 1000 do n = n + 1 ${fill} end
    end
    return function()
      for _ = 1, 400 do n = n + 1 ${replace} end
    end`);
  const times = Array.from({ length: FRAMES }, () => {
    const elapsed = startStopwatch();
    frame();
    return elapsed();
  }).sort((left, right) => right - left);
  const longest = times.slice(0, 4).map((ms) => ms.toFixed(1));
  console.log(`${name.padEnd(16)}longest of ${FRAMES} frames, in ms: ${longest.join(", ")}`);
  lua.close();
}
