// Peak memory against wasmoon, each run in a new process: `npm run bench -- memory`, or
// `node tests/bench/memory.js [part of a name]`.
import { execFileSync } from "node:child_process";
import { engines } from "./engines.js";

const list = (count, item) => `local t = {} for i = 1, ${count} do t[i] = ${item} end return #t`;
/** Keeps a list of the size, and replaces each item several times. */
const churn = (count, item) =>
  `local t = {} for i = 1, 8 * ${count} do t[i * 7919 % ${count} + 1] = ${item} end return #t`;
const counter = "(function(n) return function() n = n + 1 return n end end)(i)";

const programs = {
  "tables: records": list(1e6, "{ x = i, y = i, name = 'point' }"),
  "tables: pairs": list(1e6, "{ i, i }"),
  "tables: empty": list(2e6, "{}"),
  "tables: built field by field": list(5e5, "(function(o) o.a = i o.b = i o.c = i return o end){}"),
  "tables: rows": list(2e4, "(function(r) for j = 1, 100 do r[j] = j end return r end){}"),
  "tables: one list": list(5e6, "i"),
  "tables: one map": "local t = {} for i = 1, 1.5e6 do t[i * 7] = i end return t[7]",
  "tables: small maps": list(
    1e5,
    "(function(m) for j = 1, 6 do m[i * j + 9] = j end return m end){}",
  ),
  "tables: replaced": churn(3e5, "{ x = i, y = i }"),
  "tables: trees": `local function tree(d) return d > 0 and { tree(d - 1), tree(d - 1) } or {} end
    local kept = tree(18) for _ = 1, 20 do tree(16) end return #kept`,
  "strings: short": list(2e6, "'name ' .. i"),
  "strings: long": list(3e5, "('x'):rep(200) .. i"),
  "strings: as keys": "local t = {} for i = 1, 7e5 do t['key' .. i] = i end return t.key1",
  "strings: replaced": churn(3e5, "'name ' .. i"),
  "strings: grown": list(
    1e4,
    "(function(s) for j = 1, 300 do s = s .. j .. ', ' end return s end) ''",
  ),
  "strings: joined": `local t = {} for i = 1, 5e5 do t[i] = ('line %d of the text'):format(i) end
    return #table.concat(t, '\\n'):gsub('text', 'file'):upper()`,
  "closures: counters": list(1e6, counter),
  "closures: three upvalues": list(
    5e5,
    "(function(a, b, c) return function() return a, b, c end end)(i, i, i)",
  ),
  "closures: replaced": churn(3e5, counter),
  "closures: coroutines": list(1e5, "coroutine.wrap(function() coroutine.yield() end) t[i]()"),
};

/** In bytes: the size of the wasm's memory, and how far the process rose above an idle state. */
async function measure(engine, source) {
  let memory;
  const { prototype } = WebAssembly.Instance;
  const exportsOf = Object.getOwnPropertyDescriptor(prototype, "exports").get;
  Object.defineProperty(prototype, "exports", {
    get() {
      const exports = exportsOf.call(this);
      memory ??= Object.values(exports).find((it) => it instanceof WebAssembly.Memory);
      return exports;
    },
  });
  const lua = await (await engines[engine]())("5.4");
  await lua.run("return 1");
  const idle = process.memoryUsage.rss();
  const result = await lua.run(source);
  const rss = process.resourceUsage().maxRSS * 1024 - idle;
  return { result, wasm: memory.buffer.byteLength, rss };
}

function inNewProcess(engine, name) {
  const args = [import.meta.filename, name, engine];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

const [wanted = "", engine] = process.argv.slice(2);
if (engine) {
  console.log(JSON.stringify(await measure(engine, programs[wanted])));
} else {
  const row = (name, cells) => name.padEnd(30) + cells.map((cell) => cell.padStart(9)).join("");
  console.log(row("MB", ["wasm", "wasmoon", "share", "RSS", "wasmoon", "share"]));
  for (const name of Object.keys(programs).filter((name) => name.includes(wanted))) {
    const [ours, theirs] = [inNewProcess("lunette", name), inNewProcess("wasmoon", name)];
    if (ours.result !== theirs.result) throw new Error(`${name}: the results differ`);
    const cells = ["wasm", "rss"].flatMap((kind) => [
      (ours[kind] / 1e6).toFixed(0),
      (theirs[kind] / 1e6).toFixed(0),
      (ours[kind] / theirs[kind]).toFixed(2),
    ]);
    console.log(row(name, cells));
  }
}
