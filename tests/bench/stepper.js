// Times moving about in recordings of a million steps. Each program has a process of its own.
import { execFileSync } from "node:child_process";
import { record } from "lunette";

const STEPS = 1_000_000;
const MOVES = 300;
const JUMPS = 100;

/** None of them ends. */
const programs = {
  arithmetic: `local sum, i = 0, 0
    while true do
      i = i + 1
      sum = (sum + i * i) % 1000003
    end`,
  objects: `local Vector = {}
    Vector.__index = Vector
    local function new(x, y) return setmetatable({ x = x, y = y }, Vector) end
    function Vector.__add(a, b) return new(a.x + b.x, a.y + b.y) end
    function Vector:size() return math.sqrt(self.x ^ 2 + self.y ^ 2) end
    position = new(0, 0)
    while true do
      position = position + new(1, 2)
      size = position:size()
    end`,
  "100,000 rows": `local rows, count = {}, 0
    while true do
      count = count + 1
      rows[count % 100000 + 1] = { id = count, name = "row " .. count }
    end`,
  "500,000 rows, indexed": `local rows, index = {}, {}
    while true do
      local row = { id = #rows + 1, name = "row " .. #rows }
      rows[row.id], index[row.name] = row, row
    end`,
  "64 MB of numbers, rewritten at random": `local cells = table.create(4e6)
    local chunk = { string.byte(("0123456789"):rep(400), 1, -1) }
    for start = 1, 4e6, #chunk do table.move(chunk, 1, #chunk, start, cells) end
    local random = math.random
    while true do
      cells[random(#cells)] = random()
    end`,
  "200,000 objects, all updated in turn": `local bodies, random = {}, math.random
    for i = 1, 200000 do bodies[i] = { x = random(), y = random(), speed = random() } end
    while true do
      for i = 1, #bodies do local b = bodies[i]; b.x, b.y = b.x + b.speed, b.y - b.speed end
    end`,
  "library and output": `local words = coroutine.wrap(function()
      while true do coroutine.yield(("lorem ipsum "):rep(20)) end
    end)
    while true do
      local list = {}
      for word in words():gmatch("%a+") do list[#list + 1] = word end
      table.sort(list)
      print(table.concat(list, " "):upper())
    end`,
};

/** The whole process's CPU time, which other work on the machine hardly changes. */
function time(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** What a viewer needs for a step: its sentence, the frames, and the first page of each table. */
function look(recording, index) {
  recording.step(index);
  const state = recording.state(index);
  const variables = state.frames().flatMap(({ locals }) => locals.map(({ value }) => value));
  for (const value of [state.globals, ...variables]) if (value.type === "table") state.open(value);
}

function summary(recording, indices) {
  const times = indices.map((index) => time(() => look(recording, index))).sort((a, b) => a - b);
  return `${times[times.length >> 1].toFixed(1)} / ${times.at(-1).toFixed(1)}`;
}

async function measure(source) {
  const recording = await record(source);
  const first = time(() => {
    recording.extend(2);
    look(recording, 1);
  });
  const whole = time(() => recording.extend(STEPS));
  const series = (length, at) => Array.from({ length }, (_, count) => at(count));
  look(recording, STEPS - MOVES - 1);
  return {
    "first step": first.toFixed(1),
    "record all": whole.toFixed(0),
    Step: summary(
      recording,
      series(MOVES, (count) => STEPS - MOVES + count),
    ),
    Back: summary(
      recording,
      series(3 * MOVES, (count) => STEPS - 2 - count),
    ),
    jump: summary(
      recording,
      series(JUMPS, (count) => (count * 618_034) % STEPS),
    ),
    "peak MB": (process.resourceUsage().maxRSS / 1024).toFixed(0),
  };
}

async function openLargeTable() {
  const recording = await record("local t = {} for i = 1, 1e5 do t['key' .. i] = {} end\nreturn t");
  recording.extend(Infinity);
  const state = recording.state(recording.length - 1);
  const [{ value }] = state.frames()[0].locals;
  return time(() => state.open(value));
}

const [name] = process.argv.slice(2);
if (name) {
  console.log(JSON.stringify(await measure(programs[name])));
} else {
  const inChild = (program) =>
    JSON.parse(execFileSync(process.execPath, [import.meta.filename, program]));
  console.log(
    `Node ${process.version}. Milliseconds of CPU time; a pair is the median and the worst.`,
  );
  console.table(
    Object.fromEntries(Object.keys(programs).map((program) => [program, inChild(program)])),
  );
  console.log(`Opening a table of 100,000 entries: ${(await openLargeTable()).toFixed(1)}`);
}
