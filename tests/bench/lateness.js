// How long after its time limit each script stops: `npm run bench -- lateness`, or
// `node tests/bench/lateness.js [part of a name]`.
import { createLua } from "lunette";
import { endless } from "../api/endless.js";

const WARM_UP_MS = 90;
const globals = {
  nothing() {},
  echo: (value) => value,
  ready: async () => {},
  call: (callback) => callback(),
};

const text = "local s = ('x'):rep(4e8)";
const twins = "local s, same = ('x'):rep(4e8), ('x'):rep(4e8)";
const list = "local t = table.create(1 << 24) for i = 1, 1 << 24 do t[i] = i end";
const objects = "local t = {} for i = 1, 1e7 do t[i] = {} end";

/** What to make beforehand, and one operation on it, near the default memory limit. */
const huge = {
  rep: ["", "local _ = ('x'):rep(1e9)"],
  "rep with a separator": ["", "local _ = ('x'):rep(4e8, 'y')"],
  "..": [text, "local _ = s .. 'y'"],
  sub: [text, "s:sub(2)"],
  upper: [text, "s:upper()"],
  reverse: [text, "s:reverse()"],
  format: ["local s = ('x'):rep(1e8)", "('%s%s%s'):format(s, s, s)"],
  pack: ["", "string.pack('c400000000', '')"],
  gsub: ["local s = ('x'):rep(1e8)", "('aaa'):gsub('a', { a = s })"],
  "table.concat": ["local s = ('x'):rep(1e8)", "table.concat { s, s, s }"],
  "==": [twins, "local _ = s == same"],
  "<": [twins, "local _ = s < same"],
  "a new key": [text, "local _ = { [s] = 1 }"],
  "an equal key": [`${twins} local t = { [s] = 1 } t[same] = 2`, "local _ = t[same]"],
  tonumber: ["local s = ('1'):rep(4e8)", "tonumber(s)"],
  "load of statements": ["local s = ('x = 1 '):rep(5e7)", "load(s)"],
  "load of one token": ["local s = 'x = [[' .. ('x'):rep(2e8) .. ']]'", "load(s)"],
  "load of a literal with escapes": [
    "local s = 'x = \"' .. ('x'):rep(1e8):rep(2, '\\\\n') .. '\"'",
    "load(s)",
  ],
  "load of an unfinished literal": ["local s = 'x = \"' .. ('x'):rep(2e8) .. '\\n'", "load(s)"],
  "load of a name": ["local s = ('x'):rep(3e8)", "load(s)"],
  "load of many long names": ["local s = ('x'):rep(1e6):rep(300, ' + ')", "load('return ' .. s)"],
  "load of a numeral": ["local s = 'x = ' .. ('1'):rep(3e8)", "load(s)"],
  "load of blanks": ["local s = ('\\n'):rep(3e8)", "load(s)"],
  "load of a file with a first line": [
    "io.open('f', 'w'):write('#', ('x'):rep(1e8)):close()",
    "loadfile 'f'",
  ],
  dump: ["local f = load('return [[' .. ('x'):rep(1e8) .. ']]')", "string.dump(f)"],
  "load of a binary chunk": [
    "local s = string.dump(load('return [[' .. ('x'):rep(1e8) .. ']]'))",
    "load(s)",
  ],
  "text to JS": [text, "nothing(s)"],
  "accented text to JS and back": ["local s = ('é'):rep(1e8)", "echo(s)"],
  "text to JS and back": ["local s = ('x'):rep(3e8)", "echo(s)"],
  "bytes to JS and back": ["local s = ('x'):rep(3e8) .. '\\255'", "echo(s)"],
  "a search for a zero": [text, "('%5s'):format(s)"],
  "a loop over an emptied list": [
    "local t = table.create(6e7) for i = 1, 6e7 do t[i] = i end for i = 1, 6e7 - 1 do t[i] = nil end",
    "for _ in next, t, 1 do end",
  ],
  error: [text, "pcall(function() error(s) end)"],
  "a name": [text, "os.getenv(s)"],
  "a format with no directive": ["local s = ('x'):rep(3e8)", "s:format()"],
  "a plain pattern": [twins, "s:find(same)"],
  "a module's name": [text, "pcall(require, s)"],
  "an option": [text, "pcall(collectgarbage, s)"],
  "a date format": [text, "os.date(s)"],
  "a traceback": [text, "debug.traceback(s)"],
  "a chunk's name": [text, "load('', s)"],
  printing: [text, "print(s)"],
  "io.write": [text, "io.write(s)"],
  "writing a file": [text, "io.tmpfile():write(s):close()"],
  "a gap in a file": ["", "local f = io.tmpfile() f:seek('set', 9e8) f:write 'x' f:close()"],
  "reading a file": [
    "local f = io.tmpfile() f:seek('set', 2e8) f:write 'x'",
    "f:seek 'set' f:read 'a'",
  ],
  "table.create": ["", "table.create(6e7)"],
  "an array's growth": [list, "t[#t + 1] = 0"],
  "a dictionary's growth": ["local t = {} for i = 1, 1 << 23 do t[-i] = i end", "t[0] = 0"],
  "a dictionary becoming an array": [
    "local t = {} for i = 1 << 24, (1 << 23) + 1, -1 do t[i] = i end",
    "t[1] = 0",
  ],
  "a scattered dictionary becoming an array": [
    "local t = {} for i = 1, 1 << 23 do t[(1 << 23) + 1 + i * 7919 % (1 << 23)] = i end",
    "t[1] = 0",
  ],
  "table.move": [list, "table.move(t, 1, #t, 1, {})"],
  "insert and remove": [list, "table.insert(t, 1, table.remove(t, 1))"],
  unpack: [list, "table.unpack(t, 1, 9e5)"],
  next: ["local t = table.create(6e7)", "next(t)"],
  "an invalid key": ["local t = {} for i = 1, 1e6 do t[-i] = i end", "pcall(next, t, t)"],
  collectgarbage: [objects, "collectgarbage()"],
  "collecting strings": ["local t = {} for i = 1, 1e7 do t[i] = 'k' .. i end", "collectgarbage()"],
  "collecting a weak table": [
    `${objects} local weak = setmetatable(table.move(t, 1, #t, 1, {}), { __mode = 'v' })`,
    "collectgarbage() t[1] = weak[1]",
  ],
  "collecting at the limit": [objects, "pcall(string.rep, 'x', 1e9)"],
};

const scripts = [
  ...Object.entries(endless).map(([name, source]) => [name, "", source, [10]]),
  ...Object.entries(huge).map(([name, [setUp, operation]]) => [
    `huge: ${name}`,
    setUp,
    `while true do
      local ok, why = pcall(function() ${operation} end)
      assert(ok or why == "not enough memory", why)
    end`,
    // An operation has several phases.
    [10, 45, 120, 280],
  ]),
];

/** Each script first loops until slices are at their largest, which is the worst moment to start. */
async function lateness(setUp, source, moment) {
  const lua = await createLua({ globals, stdout() {} });
  const [script] = await lua.run(`${setUp} return function()
    local start = os.clock() repeat for _ = 1, 1e5 do end until os.clock() - start > ${WARM_UP_MS / 1000}
    ${source} end`);
  const timeoutMs = WARM_UP_MS + moment;
  const start = performance.now();
  const { kind } = await lua.run("(...)()", { args: [script], timeoutMs }).catch((error) => error);
  const ms = performance.now() - start - timeoutMs;
  lua.close();
  if (kind !== "timeout") throw new Error(`${source} did not time out`);
  return ms;
}

for (const [name, setUp, source, moments] of scripts) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  let worst = 0;
  for (const moment of moments) {
    // Another try tells a late script from a busy machine.
    let best = Infinity;
    for (let attempt = 0; attempt < 3 && best > 10; attempt++) {
      best = Math.min(best, await lateness(setUp, source, moment));
    }
    worst = Math.max(worst, best);
  }
  console.log(`${name.padEnd(40)}${worst.toFixed(1).padStart(8)} ms`);
}
