// Each library function and language feature in a loop, against wasmoon: `npm run bench --
// features`, or `node tests/bench/features.js [parts of names]`. The slowest come last.
import { engines } from "./engines.js";
import { startStopwatch } from "./stopwatch.js";

const setUp = `local text, words = "The quick brown fox, 42 times", ("lorem ipsum "):rep(40)
local list, map, sparse = {5, 3, 8, 1, 9, 2, 7, 4}, {a = 1, b = 2, c = 3}, {[10] = 1, [1e6] = 2}
local from_zero, queue = {[0] = 1, 2, 3, 4, 5, 6, 7, 8}, {}
local function id(...) return ... end
local packed, file = string.pack("i4z", 7, "abc"), io.tmpfile()
local function with(event, handler) return setmetatable({}, {[event] = handler}) end
local index, newindex, call, add = with("__index", id), with("__newindex", id), with("__call", id), with("__add", id)
local concat, less, closer = with("__concat", id), with("__lt", id), with("__close", id)
local named, paired = with("__tostring", function() return "x" end), with("__pairs", function() return next, map end)
local forever = coroutine.wrap(function() while true do coroutine.yield(1) end end)
local file_of_40_lines = ([[function M.total(items, limit)
    local sum, seen = 0, { first = true, "a", 1.5 } -- what has been counted
    for index, item in ipairs(items) do
      if item.price > limit and not seen[item.name] then sum = sum + item.price * index
      elseif #item.name == 0 then error(("item %d has no name"):format(index), 2) end
    end
    return sum, function() return seen end
  end
]]):rep(5)
local file_of_8000_lines = file_of_40_lines:rep(200)`;

const features = `
  assert(i)  |  pcall(error, "e")  |  xpcall(id, id, i)  |  getmetatable(index)  |  setmetatable({}, map)
  for _ in ipairs(list) do end  |  for _ in pairs(map) do end  |  for _ in pairs(paired) do end
  next(map, "a")  |  load("return 1")  |  rawequal(map, list)  |  rawget(map, "a")  |  rawlen(list)
  rawset(map, "a", i)  |  select(2, i, i)  |  tonumber("12")  |  tonumber("1.5e3")  |  tonumber("ff", 16)
  tostring(i)  |  tostring(i / 7)  |  tostring(named)  |  tostring(map)  |  type(i)  |  collectgarbage("count")
  text:byte(3)  |  text:byte(1, 8)  |  string.char(72, 105)  |  text:find("fox", 1, true)  |  text:find("%d+")
  ("%d %s"):format(i, text)  |  ("%.2f %g"):format(i / 7, i / 3)  |  ("%q %x"):format(text, i)
  for _ in text:gmatch("%a+") do end  |  text:gsub("%s", "_")  |  text:gsub("%a+", id)  |  text:gsub("%a", map)
  text:len()  |  words:lower()  |  text:upper()  |  text:match("(%a+) (%a+)")  |  text:rep(5, ",")
  words:reverse()  |  text:sub(5, 9)  |  string.pack("i4z", i, "abc")  |  string.unpack("i4z", packed)
  string.packsize("i4d")  |  string.dump(id)  |  table.concat(list, ",")  |  table.pack(i, i, i)
  table.insert(list, 1, i) table.remove(list, 1)  |  table.insert(list, i) table.remove(list)
  table.move(list, 1, 8, 1, {})  |  table.unpack(list)  |  table.sort({5, 3, 8, 1, 9, 2, 7, 4})
  table.sort({5, 3, 8, 1, 9, 2, 7, 4}, function(a, b) return a > b end)
  math.abs(-i)  |  math.floor(i / 3)  |  math.fmod(i, 7.5)  |  math.max(i, 3, 5)  |  math.modf(i / 3)
  math.sqrt(i)  |  math.sin(i)  |  math.atan(i, 2)  |  math.exp(1 / i)  |  math.log(i)  |  math.log(i, 10)
  math.random(100)  |  math.tointeger(i + 0.0)  |  math.type(i)  |  math.ult(i, 5)
  utf8.char(233, 8364)  |  utf8.len(words)  |  utf8.codepoint(text, 1, 5)  |  utf8.offset(words, 50)
  for _ in utf8.codes(text) do end  |  forever()  |  coroutine.wrap(id)()  |  coroutine.running()
  coroutine.close(coroutine.create(id))  |  os.time()  |  os.clock()  |  os.date("%Y-%m-%d", i)
  os.date("*t", i)  |  os.time({year = 2020, month = 1, day = 1})  |  os.getenv("HOME")
  file:seek("set") file:write(text, "\\n") file:seek("set") file:read("l")  |  require("string")
  debug.getinfo(1, "l")  |  debug.getlocal(1, 1)  |  debug.traceback()  |  debug.getupvalue(with, 1)
  local x = i ^ 1.5  |  local x = i % 7.5  |  local x = i // 3  |  local x = text .. i  |  local x = text < words
  local x = "10" + i  |  local x = {i, i, i}  |  local x = {x = i, y = i}  |  local x = function() return i end
  local x = sparse[10]  |  id(i, i, i)  |  local x = index.a  |  newindex.a = i  |  call(i)  |  local x = add + i
  local x = concat .. i  |  local x = less < less  |  local x <close> = closer  |  global_name = i
  table.move(from_zero, 1, 7, 0)  |  queue[i], queue[i - 10] = i, nil  |  ("%q"):format(words)
  assert(load(file_of_40_lines))  |  assert(load(file_of_8000_lines))`;

const wanted = process.argv.slice(2);
const bodies = features
  .split(/\n| {2}\| {2}/)
  .map((body) => body.trim())
  .filter((body) => body && (wanted.length === 0 || wanted.some((part) => body.includes(part))));

/** Milliseconds for the loop, at best, each time in a fresh state. */
async function time(open, body, turns) {
  let best = Infinity;
  for (let attempt = 0; attempt < 3; attempt++) {
    const lua = await open("5.4");
    const elapsed = startStopwatch();
    const result = await lua.run(`${setUp} for i = 1, ${turns} do ${body} end return "done"`);
    best = Math.min(best, elapsed());
    if (result !== "done") throw new Error(`${body} did not finish`);
    lua.close();
  }
  return best;
}

const [lunette, wasmoon] = [await engines.lunette(), await engines.wasmoon()];
const rows = [];
for (const body of bodies) {
  // About 20 ms on wasmoon.
  let turns = 1;
  const idle = await time(wasmoon, body, 0);
  for (let ms = 0; ms < 2; ms = (await time(wasmoon, body, turns)) - idle) turns *= 4;
  turns = Math.ceil((20 * turns) / ((await time(wasmoon, body, turns)) - idle));
  const ratio = (await time(wasmoon, body, turns)) / (await time(lunette, body, turns));
  rows.push({ body, ratio });
}
for (const { body, ratio } of rows.sort((left, right) => right.ratio - left.ratio)) {
  console.log(`${ratio.toFixed(2).padStart(8)}x  ${body}`);
}
