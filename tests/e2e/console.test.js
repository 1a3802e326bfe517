import { expect, test } from "vitest";
import { codeLink, eventually, linkTo, usePlayground } from "./playground.js";

const { visit, newProfile } = usePlayground();

const results = (lua) => () => lua.log.locator(".values").allTextContents();
const trimmed = (lua) => async () => (await results(lua)()).map((text) => text.trim());

test("the first example runs", async () => {
  expect(await (await visit()).run()).toBe("Rex says woof\n");
});

test("an error in a module links to its line", async () => {
  const files = {
    "main.lua": "require('lib.a')()",
    "lib/a.lua": "return function()\n\n  x.y = 1\nend",
  };
  const lua = await visit(linkTo({ files }));
  expect(await lua.run()).toContain("./lib/a.lua:3: attempt to index a nil value (global 'x')");
  await lua.button("./lib/a.lua:3").first().click();
  await lua.page.keyboard.type("--");
  expect(await lua.text()).toBe("return function()\n\n  --x.y = 1\nend");
});

test("a syntax error names its file and line", async () => {
  const lua = await visit(codeLink("local a = 1\nlocal = 2"));
  expect(await lua.run()).toContain("main.lua:2: <name> expected near '='");
});

test("Stop ends an endless loop, and keeps the text and the globals", async () => {
  const source = "kept = 7 print('go') while true do pcall(function() while true do end end) end";
  const lua = await visit(codeLink(source));
  await lua.button("Run").click();
  await eventually(lua.output).toBe("go\n");
  await lua.button("Stop").click();
  await lua.enter("kept");
  await eventually(trimmed(lua)).toEqual(["7"]);
  expect(await lua.text()).toBe(source);
});

test("the prompt shares the run's locals with its closures, and keeps its own", async () => {
  const lua = await visit(codeLink("local n, k = 0, 5\nlocal function up() n = n + 1 end -- end"));
  await lua.run();
  for (const line of [
    "up()",
    "n = n + k",
    "up()",
    "n",
    "local x <const> = 2",
    "x * 1.0",
    "_G.x",
    "x = 3",
  ]) {
    await lua.enter(line);
  }
  await eventually(lua.output).toContain("attempt to assign to const variable 'x'");
  expect(await trimmed(lua)()).toEqual(["7", "2.0", "nil"]);
});

test("unfinished input continues, and history brings it back", async () => {
  const lua = await visit();
  await lua.enter("for i = 1, 2 do");
  await eventually(() => lua.prompt.locator(".cm-line").count()).toBe(2);
  await lua.enter("io.write(i * 11) end");
  await eventually(lua.output).toContain("1122");
  await lua.prompt.press("ArrowUp");
  expect(await lua.prompt.textContent()).toContain("for i = 1, 2 do");
});

test("the prompt completes inherited fields of live values", async () => {
  const lua = await visit();
  await lua.run();
  await lua.prompt.pressSequentially("rex:sp");
  await lua.page.getByRole("option", { name: /speak/ }).waitFor();
  await lua.prompt.press("Tab");
  await lua.enter("()");
  await eventually(trimmed(lua)).toEqual(["Rex says woof"]);
});

test("a table opens as a tree with its cycle and metatable, running no metamethod", async () => {
  const lua = await visit(
    codeLink("t = setmetatable({'a'}, {__index = error, __pairs = error}) t['end'] = t"),
  );
  await lua.run();
  await lua.enter("t");
  await lua.button('{"a", ["end"] = {…}}').click();
  await lua.log.getByText("cycle").waitFor();
  await lua.log.getByRole("button", { name: /^metatable/ }).click();
  await eventually(lua.output).toMatch(/__index = function: /);
});

test("a huge table opens a page at a time", async () => {
  const lua = await visit(codeLink("t = {} for i = 1, 1e5 do t[i] = -i end"));
  await lua.run();
  await lua.enter("t");
  await lua.log.getByRole("button").click();
  await lua.button("Show more").click();
  await eventually(lua.output).toMatch(/\[200\] = -200 Show more$/);
});

test("io.read asks in the console, and the input can end", async () => {
  const lua = await visit(
    codeLink("io.write('Name? ') print('Hi ' .. io.read()) print(io.read())"),
  );
  await lua.button("Run").click();
  await lua.sees("Waiting for input");
  await lua.enter("Zoë");
  await eventually(lua.output).toBe("Name? Zoë\nHi Zoë\n");
  await lua.button("End input").click();
  await eventually(lua.output).toMatch(/nil\n$/);
});

test("a flood of output is bounded, and the page goes on working", async () => {
  const lua = await visit(codeLink("for i = 1, math.huge do print(i, ('x'):rep(60)) end"));
  await lua.button("Run").click();
  await lua.sees("Earlier output was dropped.");
  await lua.write("print('next')");
  await lua.button("Stop").click();
  expect((await lua.output()).length).toBeLessThan(1_300_000);
  expect(await lua.run()).toBe("next\n");
});

test("long output arrives whole and in order", async () => {
  const lua = await visit(codeLink("for i = 1, 30000 do print(i) end"));
  expect(await lua.run()).toBe(Array.from({ length: 30_000 }, (_, i) => `${i + 1}\n`).join(""));
});

test("output and errors stay text", async () => {
  const lua = await visit(codeLink("print('<b>a</b>') error('<img src=x>')"));
  expect(await lua.run()).toMatch(/<b>a<\/b>.*<img src=x>/s);
  expect(await lua.log.locator("b, img").count()).toBe(0);
});

test("a run that fails only because of the version says so", async () => {
  const lua = await visit(
    linkTo({ files: { "main.lua": "print(#table.create(1))" }, version: "5.4" }),
  );
  await lua.run();
  await lua.button("Switch to 5.5").click();
  await eventually(lua.output).toBe("0\n");
});

test("a dead worker is replaced", async () => {
  const lua = await visit();
  await lua.run();
  for (const worker of lua.page.workers()) await worker.evaluate("setTimeout(close)");
  await eventually(() => lua.page.workers().length).toBe(0);
  await lua.write("print('again')");
  expect(await lua.run()).toBe("again\n");
});

test("a failed download of Lua is reported, and tried again", async () => {
  const profile = await newProfile();
  await profile.route("**/*.wasm", (route) => route.abort());
  const lua = await visit(codeLink("x = = 1"), profile);
  await lua.page.getByRole("alert").waitFor();
  await profile.unrouteAll();
  await lua.write("y = = 2");
  await lua.page.locator(".problem").waitFor();
  await lua.write("print('loaded')");
  expect(await lua.run()).toBe("loaded\n");
});
