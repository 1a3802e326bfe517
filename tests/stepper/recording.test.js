import { createLua, record } from "lunette";
import { expect, test } from "vitest";
import { collect, files, programs } from "./support.js";

async function recorded(source, options) {
  const recording = await record(source, { name: "main.lua", ...options });
  recording.extend(Infinity);
  return recording;
}

const lineStep = (recording, line, from = 0) =>
  recording.find(from, 1, (step) => step.kind === "line" && step.line === line).index;

const texts = (variables) =>
  Object.fromEntries(variables.map(({ name, value }) => [name, value.text ?? value.type]));

function local(state, name) {
  return state
    .frames()
    .flatMap(({ locals }) => locals)
    .find((it) => it.name === name).value;
}

// Steps are replayed 64 at a time, so this one crosses many such groups.
const long = {
  name: "long.lua",
  source: `local t = setmetatable({}, { __index = function(_, k) return k end })
    for i = 1, 100 do total = (total or 0) + t[i] end`,
};

test.each([...programs, long])(
  "$name gives the steps of its trace, read backwards",
  async ({ name, source }) => {
    const { steps, error } = collect(
      (await createLua({ files, stdout() {} })).trace(source, { name }),
    );
    const recording = await recorded(source, { name, files });
    expect([recording.length, recording.error?.message]).toEqual([steps.length, error?.message]);
    for (const step of steps.toReversed()) {
      expect(recording.state(step.index).frames().length).toBeGreaterThan(0);
      expect(recording.step(step.index)).toEqual(step);
    }
  },
);

test("tables, locals and files are as they were, in any order", async () => {
  const recording = await recorded(`local list, garbage = {}, nil
    for i = 1, 30000 do
      garbage = { string.rep("x", 100) .. i }
      table.insert(list, i * i)
      if i % 1000 == 0 then io.open("n", "w"):write(i):close() garbage = io.open("n"):read("a") end
    end`);
  const rounds = [];
  for (let index = 0; index < recording.length; index++) {
    const { kind, line } = recording.outline(index);
    if (kind === "line" && line === 3) rounds.push(index);
  }
  expect(rounds).toHaveLength(30000);
  for (const round of [30000, 2, 29001, 15001, 15000, 1, 1001]) {
    const state = recording.state(rounds[round - 1]);
    expect(local(state, "i").text).toBe(`${round}`);
    const { entries, next } = state.open(local(state, "list"), {
      position: Math.max(0, round - 2),
    });
    expect([entries.map(({ value }) => value.text), next]).toEqual([
      round > 1 ? [`${(round - 1) ** 2}`] : [],
      undefined,
    ]);
    if (round % 1000 === 1 && round > 1) expect(local(state, "garbage").text).toBe(`${round - 1}`);
  }
});

test("chance, the clock and input repeat on replay", async () => {
  const recording = await recorded(`math.randomseed()
    local roll, time, line = math.random(1 << 40), os.clock(), io.read()
    print(roll, time, line, io.read())
    return`);
  expect([recording.status, recording.output]).toEqual(["waiting", []]);
  for (const input of ["typed\n", null]) {
    recording.state(1);
    recording.provideInput(input);
    recording.extend(Infinity);
  }
  expect(recording.status).toBe("finished");
  for (let replay = 0; replay < 2; replay++) {
    recording.state(0);
    const { roll, time, line } = texts(recording.state(lineStep(recording, 4)).frames()[0].locals);
    expect(recording.output.map(({ text }) => text)).toEqual([`${roll}\t${time}\t${line}\tnil\n`]);
    expect(line).toBe("typed");
  }
});

test("frames run through coroutines and callbacks, and a suspended coroutine opens", async () => {
  const recording = await recorded(`local shared = "up"
    local co = coroutine.create(function(...)
      table.sort({ 2, 1 }, function(a, b)
        return shared and a < b
      end)
      local kept = 7
      coroutine.yield()
    end)
    coroutine.resume(co, "extra")
    return`);
  const frames = recording.state(lineStep(recording, 4)).frames();
  expect(
    frames.slice(0, 5).map(({ callee, line, coroutine }) => [callee.name, line, coroutine?.name]),
  ).toEqual([
    [undefined, 4, "co"],
    ["table.sort", undefined, "co"],
    [undefined, 3, "co"],
    ["coroutine.resume", undefined, undefined],
    [undefined, 9, undefined],
  ]);
  expect([texts(frames[0].locals), texts(frames[0].upvalues), texts(frames[2].locals)]).toEqual([
    { a: "1", b: "2" },
    { shared: "up" },
    { "...[1]": "extra" },
  ]);
  const state = recording.state(lineStep(recording, 10));
  const coroutine = local(state, "co");
  expect(state.open(coroutine).status).toBe("suspended");
  expect(texts(state.frames({ coroutine })[1].locals).kept).toBe("7");
});

test("an error's state still has the frames that raised it", async () => {
  const recording = await recorded("local function f(n)\n return n + {} end\n f(5)");
  expect([recording.status, recording.error.kind]).toEqual(["failed", "runtime"]);
  const { index } = recording.find(0, 1, ({ kind }) => kind === "error");
  expect(local(recording.state(index), "n").text).toBe("5");
});

test("an endless program is recorded as far as is asked, and no further than the limit", async () => {
  const recording = await record("while true do end");
  recording.extend(100);
  expect(recording.status).toBe("running");
  expect(recording.length).toBeLessThan(100_000);
  recording.extend(Infinity);
  expect(recording.status).toBe("full");
  expect(recording.step(recording.length - 1).kind).toBe("line");
});

test("a library call that never ends can be looked at from before", async () => {
  const recording = await record("local text = ('a'):rep(200)\ntext:find(('.-'):rep(12) .. 'b')");
  for (let round = 0; round < 3; round++) {
    recording.extend(Infinity, 40);
    expect(recording.status).toBe("running");
    expect(recording.step(recording.length - 1).callee.name).toBe("string.find");
    expect(local(recording.state(recording.length - 1), "text").text).toHaveLength(200);
  }
});

test("names and numbers are the same on replay, however many objects there are", async () => {
  const source = `local all, keep = {}, function(a, b) end
    for i = 1, 40000 do local item = { {} } all[i] = item keep(item, all[i // 2]) end`;
  const calls = [...(await createLua()).trace(source, { name: "main.lua" })].filter(
    ({ kind }) => kind === "call",
  );
  const recording = await recorded(source);
  for (const step of [calls[39000], calls[5], calls[20000], calls[20100]]) {
    const state = recording.state(step.index - 3);
    state.open(local(state, "all"), { count: 20000 });
    expect(recording.step(step.index)).toEqual(step);
  }
});

test("going back over a stretch that grows the memory does not grow it again", async () => {
  const recording = await recorded("local big = string.rep('x', 1 << 26)\nreturn #big");
  const before = process.memoryUsage().rss;
  for (let round = 0; round < 20; round++) {
    recording.state(0);
    expect(local(recording.state(lineStep(recording, 2)), "big").length).toBe(1 << 26);
  }
  expect(process.memoryUsage().rss - before).toBeLessThan(400 << 20);
});

test("misuse is refused", async () => {
  await expect(record("x =")).rejects.toMatchObject({ kind: "syntax" });
  await expect(record("", { files: { open() {} } })).rejects.toThrow("in memory");
  const recording = await recorded("local t = {}\nreturn t");
  const state = recording.state(lineStep(recording, 2));
  expect(state.open({ type: "table", ref: 12345 }).entries).toEqual([]);
  recording.state(0);
  expect(() => state.frames()).toThrow("another step");
  expect(() => recording.step(recording.length)).toThrow(RangeError);
  recording.close();
  expect(() => recording.state(0)).toThrow("closed");
});
