// How time and memory grow when a job is ten times as large: `npm run bench -- growth`, or
// `node tests/bench/growth.js [part of a name]`. Linear is 10, and caches add to that.
import { createLua } from "lunette";
import { startStopwatch } from "./stopwatch.js";

const fill = (key) => `local t = {} for i = 1, n do t[${key}] = i end`;
const eachLine = "f:seek 'set' for _ in f:lines() do end";

/** The usual size, and the job. */
const jobs = {
  "appending to a string": [1e5, "local s = '' for i = 1, n do s = s .. 'ab' .. i end"],
  "appending to a field": [1e5, "local t = { s = '' } for i = 1, n do t.s = t.s .. 'x' end"],
  "appending to two strings": [
    1e5,
    "local a, b = '', '' for i = 1, n do a, b = a .. i, b .. i end",
  ],
  "joining pieces": [1e5, "local t = {} for i = 1, n do t[#t + 1] = 'p' .. i end table.concat(t)"],
  "a short queue": [2e5, "local q = {} for i = 1, n do q[i + 100], q[i] = i, nil end"],
  "a long queue": [1e5, `${fill("i")} for i = 1, 2 * n do t[i + n], t[i] = i, nil end`],
  "a queue tested with next": [
    5e4,
    `${fill("i")} local head = 1 while next(t) do t[head], head = nil, head + 1 end`,
  ],
  "a stack": [2e5, `${fill("#t + 1")} while #t > 0 do table.remove(t) end`],
  "emptying a list with next": [5e4, `${fill("i")} while next(t) do t[next(t)] = nil end`],
  "emptying a map with next": [5e4, `${fill("'k' .. i")} while next(t) do t[next(t)] = nil end`],
  "a work list": [5e4, `${fill("i")} for i = 1, 2 * n do t[next(t)], t[n + i] = nil, i end`],
  "filling backwards": [1e5, fill("n + 1 - i")],
  "filling with gaps": [1e5, `${fill("3 * i")} for i = 1, 3 * n do t[i] = i end`],
  "churning keys": [
    5e4,
    `${fill("'k' .. i")} for i = 1, n do t['k' .. i], t['j' .. i] = nil, i end`,
  ],
  "churning keys beside a list": [1e5, `${fill("i")} for i = 1, n do t[-i] = i t[-i] = nil end`],
  "churning keys beside an emptied list": [
    2e4,
    `${fill("i")} for i = 1, n // 2 do t[i] = nil end
     for i = 1, n do t[n + 10 * i] = i t[n + 10 * i] = nil end`,
  ],
  "toggling the item past a sparse list": [
    2e4,
    `local size = 1 << math.floor(math.log(n, 2)) local t = table.create(size)
     for i = 1, size, 2 do t[i] = i end
     for i = 1, n do t[size + 1] = i t[size + 1] = nil t[-i] = i t[-i] = nil end`,
  ],
  "ever-new field names": [
    5e4,
    "local t = {} for i = 1, n do t[i] = { ['f' .. i] = i, x = i } end",
  ],
  "ever-new names in source": [5e3, "for i = 1, n do load('return { f' .. i .. ' = 1 }')() end"],
  "a weak cache": [
    5e4,
    "local t, weak = {}, setmetatable({}, { __mode = 'k' }) for i = 1, n do t[i] = {} weak[t[i]] = { i } end",
  ],
  finalizers: [
    3e4,
    "local t, meta = {}, { __gc = type } for i = 1, n do t[i] = setmetatable({}, meta) end",
  ],
  "many coroutines": [
    2e4,
    `local t = {} for i = 1, n do t[i] = coroutine.wrap(function() while true do coroutine.yield {} end end) end
     for _ = 1, 5 do for i = 1, n do t[i]() end end`,
  ],
  "deep recursion": [15e3, "local function f(i) return i > 0 and { f(i - 1) } end f(n)"],
  "many files": [
    5e3,
    `for i = 1, n do io.open('f' .. i * 7919 % n, 'w'):write(i):close() end
     for i = 1, n do io.open('f' .. i % n):close() os.remove('f' .. i % n) end`,
  ],
  "many lines": [5e4, `local f = io.tmpfile() for i = 1, n do f:write(i, '\\n') end ${eachLine}`],
  "a long line in a file": [4e6, `local f = io.tmpfile() f:write(('x'):rep(n)) ${eachLine}`],
  "a long line of source": [2e4, "load(('x = { 1, y } '):rep(n))"],
  "a long line of output": [5e4, "for i = 1, n do io.write(i) end"],
};

async function measure(job, size) {
  let best = { ms: Infinity };
  for (let attempt = 0; attempt < 3; attempt++) {
    const lua = await createLua({ stdout() {} });
    const [elapsed, idle] = [startStopwatch(), lua.memoryUsed];
    await lua.run(`local n = ${size} ${job}`);
    const ms = elapsed();
    if (ms < best.ms) best = { ms, bytes: lua.memoryUsed - idle };
    lua.close();
    if (ms > 2000) break;
  }
  return best;
}

const row = (name, cells) => name.padEnd(40) + cells.map((cell) => cell.padStart(10)).join("");
console.log(row("", ["ms", "ms at 10x", "growth", "MB", "MB at 10x"]));
for (const [name, [size, job]] of Object.entries(jobs)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const [small, large] = [await measure(job, size), await measure(job, 10 * size)];
  const cells = [small.ms, large.ms, large.ms / small.ms, small.bytes / 1e6, large.bytes / 1e6];
  console.log(
    row(
      name,
      cells.map((cell) => cell.toFixed(1)),
    ),
  );
}
