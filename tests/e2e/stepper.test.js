import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "vitest";
import { programs } from "../stepper/support.js";
import { codeLink, eventually, linkTo, usePlayground } from "./playground.js";

const { visit, newProfile, site } = usePlayground();

const program = (name) => programs.find((it) => it.name === `${name}.lua`).source;

async function open(address, profile) {
  const controls = await visit(address, profile);
  const { page, button } = controls;
  const bar = page.getByRole("region", { name: "Stepper" });
  const panel = page.locator(".panel");
  const sentence = () => bar.getByRole("status").textContent();
  const position = async () => ((await bar.count()) ? bar.getByRole("slider").inputValue() : "");
  async function moving(action) {
    const before = await position();
    await action();
    await expect.poll(position, { timeout: 20_000, interval: 5 }).not.toBe(before);
    return sentence();
  }
  const press = (name) => moving(() => button(name).click());
  return {
    ...controls,
    bar,
    panel,
    sentence,
    press,
    key: (name) => moving(() => page.keyboard.press(name)),
    shows: (text) => eventually(() => panel.textContent()).toContain(text),
    tab: (name) => page.getByRole("tab", { name }).click(),
    async stepTo(text) {
      while (!(await press("Step")).includes(text));
    },
  };
}

const openOn = (panel, source, files = {}) =>
  open(linkTo({ panel, files: { "main.lua": source, ...files } }));

test("the first Step of a first visit lights one hop, and the next finds the field", async () => {
  const { press, panel, shows, output } = await open("");
  expect(await press("Step")).toContain("rex has no speak");
  expect(await panel.locator(".hop.current").textContent()).toContain("✕ speak");
  expect(await panel.locator(".hop.future").first().textContent()).toContain("Dog");
  await press("Step");
  await shows("rex inherits speak from Animal");
  expect(await press("Continue")).toContain("The program has finished");
  expect(await output()).toContain("Rex says woof");
  await press("Back");
  expect(await output()).not.toContain("Rex says woof");
});

test("a cycle is one step that names its remedy, and a ring of tables is another thing", async () => {
  const { stepTo, shows, press } = await openOn("meta", program("cycles"));
  await stepTo("ring");
  await shows("A ring of tables");
  await stepTo("triggers itself");
  await shows("Use rawset");
  expect(await press("Step")).toContain("stack overflow");
});

test("the rewritten source follows the typing, and explains each name", async () => {
  const { write, panel, shows, button } = await openOn("env", "x = 1");
  await shows("_ENV.x = 1");
  await write("local a\nlocal function f(_ENV) -- kept\n  return a, b\nend");
  await shows("return a, _ENV.b");
  await shows("-- kept");
  await shows("The parameter on line 2");
  await shows('GetField r2 r0 "b"');
  await button("Previous name").click();
  await shows("a stays as it is");
  await write("x = = 1");
  await shows("line 1 compiles");
  expect(await panel.textContent()).toContain("_ENV.b");
});

test("a loaded chunk has its own tab and environment, which setupvalue swaps", async () => {
  const { stepTo, shows, text, button, bar } = await openOn("env", program("environments"));
  await stepTo("_ENV is env (not _G)");
  expect(await text()).toBe("return x");
  await shows("return _ENV.x");
  await stepTo("The debug library changes");
  await shows("swapped");
  await button("Stop").click();
  await bar.waitFor({ state: "detached" });
  expect(await text()).toContain("debug.setupvalue");
});

test("require lists each attempt, and the file that is shadowed", async () => {
  const files = {
    "lib/util/greet.lua": "return require 'inner'",
    "util/greet/init.lua": "",
    "inner.lua": "",
  };
  const { stepTo, panel } = await openOn("require", program("modules"), files);
  await stepTo('as "util.greet"');
  expect(await panel.locator(".attempt > div > code").allTextContents()).toEqual([
    'package.loaded["util.greet"]',
    'package.preload["util.greet"]',
    "./util/greet.lua",
    "lib/util/greet.lua",
    'loader("util.greet", "lib/util/greet.lua")',
    'package.loaded["util.greet"]',
  ]);
  expect(await panel.locator(".shadowed").textContent()).toContain("./util/greet/init.lua");
});

test("the audit offers the environment that a chunk was given", async () => {
  const { button, shows, panel } = await openOn(
    "audit",
    "load('', '=guest', 't', { tools = { eval = load } })",
  );
  await button("Go to the next load").click();
  await shows("1 way out");
  expect(await panel.locator(".findings code").allTextContents()).toEqual(["tools.eval"]);
  await panel.getByRole("combobox").selectOption({ index: 1 });
  await shows("These are the real globals");
});

test("breakpoints, over, out and the timeline work by keyboard, and tables go back in time", async () => {
  const source =
    "local list = setmetatable({}, { __index = { kind = 'list' } })\nlocal function add(n)\n  list[n] = n * 11\nend\nfor i = 1, 3 do\n  add(i)\nend\nprint(#list)";
  const { page, editor, key, panel, shows, bar, sentence } = await openOn("variables", source);
  await editor.press("ControlOrMeta+Home");
  for (const name of ["ArrowDown", "ArrowDown", "F9"]) await page.keyboard.press(name);
  for (let round = 0; round < 3; round++) expect(await key("F8")).toContain("line 3");
  await panel.getByRole("button", { name: /^list/ }).first().click();
  await shows("[2]22");
  expect(await panel.locator("li.inherited").last().textContent()).toBe('kind"list"');
  await key("Shift+F8");
  await eventually(() => panel.textContent()).not.toContain("[2]22");
  expect(await key("Shift+F11")).toContain("line 5");
  expect(await key("F10")).toContain("line 6");
  await editor.press("F9");
  expect(await key("F10")).toContain("line 5");
  expect(await key("F7")).toContain("add ends");
  await bar.getByRole("slider").press("Home");
  await eventually(sentence).toContain("line 1");
  expect(await key("ArrowRight")).toContain("lines 2 to 4");
});

test("the filter hides kinds of step, and shows routine ones", async () => {
  const { press, bar } = await open(codeLink("local a = 1\nlocal b = 2\nprint(a)"));
  await press("Step");
  await bar.getByText("Filter").click();
  await bar.getByLabel("Lines").uncheck();
  expect(await press("Step")).toContain("writes");
  await bar.getByLabel("Routine work").check();
  await press("Back");
  expect(await press("Back")).toContain("_ENV.print");
});

test("bytecode and source point at each other", async () => {
  const { panel, editor, page, press } = await openOn("bytecode", "local a = 1\nanswer = a");
  await editor.press("ControlOrMeta+End");
  await eventually(() => panel.locator(".at-cursor").first().textContent()).toContain("SetUpField");
  await panel.getByRole("button", { name: /LoadConst/ }).click();
  await page.locator(".cm-activeLine", { hasText: "local a" }).waitFor();
  await press("Step");
  expect(await panel.locator(".current").textContent()).toContain("LoadConst");
});

test("an endless program can be stepped, a link opens far into it, and an edit ends it", async () => {
  const files = { "main.lua": "local n = 0\nwhile true do\n  n = n + 1\nend" };
  const { shows, press, write, bar } = await open(
    linkTo({ files, panel: "variables", step: 1_000_000 }),
  );
  await shows("n999998");
  expect(await press("Continue")).toMatch(/may be endless|No more steps/);
  await write("x = 1");
  await bar.waitFor({ state: "detached" });
});

test("input is asked for when it is read, and errors end the steps", async () => {
  const { press, bar, sentence, output, write, button, page } = await open(
    codeLink("local line = io.read()\nerror(line)"),
  );
  await press("Step");
  await bar.getByRole("textbox").fill("<b>typed</b>");
  await page.keyboard.press("Enter");
  await eventually(sentence).toContain("line 2");
  expect(await press("Step")).toContain("<b>typed</b>");
  expect(await output()).toContain("<b>typed</b>");
  await write("x = = 1");
  await button("Step").click();
  await eventually(output).toContain("unexpected symbol");
});

test.each([
  ["light", 1360],
  ["dark", 375],
])("every panel passes axe and fits, in %s at %i px", async (colorScheme, width) => {
  const source =
    "require 'm'\nlocal t = setmetatable({}, { __index = setmetatable({}, { __index = _G }) })\nload('local function f(_ENV) return x end return f(_ENV)', '=rule', 't', t)()";
  const profile = await newProfile({
    colorScheme,
    reducedMotion: "reduce",
    viewport: { width, height: 800 },
  });
  const { page, stepTo, tab, shows, panel } = await open(
    linkTo({ files: { "main.lua": source, "m.lua": "" } }),
    profile,
  );
  await stepTo("follows");
  const panels = {
    Metatables: "t.x",
    _ENV: "becomes",
    Modules: "Keep the result",
    Variables: "Globals",
    Sandbox: "ways out",
    Bytecode: "Main chunk",
  };
  for (const [name, text] of Object.entries(panels)) {
    await tab(name);
    await shows(text);
    const { violations } = await new AxeBuilder({ page })
      .include(".panel")
      .include(".step-bar")
      .analyze();
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name} ${id} ${html}`)),
    ).toEqual([]);
    expect(await panel.evaluate((it) => it.scrollWidth - it.clientWidth), name).toBe(0);
  }
});

test("on a phone, the hop that finds the field is scrolled into sight", async () => {
  const lua = await open("", await newProfile({ viewport: { width: 375, height: 667 } }));
  await lua.stepTo("finds speak there");
  const overhang = () =>
    lua.panel.locator(".outcome").evaluate((it) => it.getBoundingClientRect().bottom - innerHeight);
  await eventually(overhang).toBeLessThan(0);
});

test("an embedded step does not scroll the page around it", async () => {
  const files = { "main.lua": "return setmetatable({}, { __index = { a = 1 } }).a" };
  const src = `${site().url}?embed${linkTo({ files, step: 99 })}`;
  const body = `<div style="height: 800px"></div><iframe src="${src}" width="800" height="600"></iframe>`;
  const blog = await (await newProfile()).newPage();
  await blog.route("**/blog", (route) => route.fulfill({ contentType: "text/html", body }));
  await blog.goto(new URL("/blog", site().url).href);
  const frame = blog.frameLocator("iframe");
  await frame.locator(".diagram").waitFor();
  for (let presses = 0; (await frame.locator(".hop.current").count()) === 0; presses++) {
    expect(presses).toBeLessThan(9);
    await frame.getByRole("button", { name: "Back" }).dispatchEvent("click");
    await blog.waitForTimeout(300);
  }
  await blog.waitForTimeout(300);
  expect(await blog.evaluate(() => scrollY)).toBe(0);
});

test("a panel whose subject never comes up says so", async () => {
  const lua = await openOn("meta", "print(1)");
  expect(await lua.press("Go to the next use of a metatable")).toContain("asks no metatable");
});

test("the listings take a shebang and a byte order mark, and leave other files alone", async () => {
  const lua = await openOn("env", "\ufeff#!/usr/bin/lua\nx = 1", { "notes.txt": "one two" });
  await lua.shows("_ENV.x = 1");
  await lua.tab("notes.txt");
  await lua.shows("notes.txt is not a Lua file.");
});

test.each([
  ["many lines", "\n"],
  ["one line", " "],
])("the listings show the part near the cursor, in a large file of %s", async (_, gap) => {
  const lua = await openOn("env", `first = 1${gap}${`a = b${gap}`.repeat(30_000)}last = 2`);
  await lua.shows("_ENV.first = 1");
  await lua.shows("1 of 60002");
  expect(await lua.panel.locator(".rewritten button").count()).toBeLessThan(20_000);
  await lua.turnToEditor();
  await lua.editor.press("ControlOrMeta+End");
  await lua.shows("_ENV.last = 2");
  await lua.tab("Bytecode");
  await lua.shows("more instructions");
  expect(await lua.panel.textContent()).not.toContain('"first"');
});

test("with a mouse, every panel's tab is in sight beside a lesson", async () => {
  const lua = await open(
    "#lesson=free-names",
    await newProfile({ viewport: { width: 900, height: 640 } }),
  );
  await lua.button("Check").waitFor();
  const { x, width } = await lua.page.getByRole("tab", { name: "Compiled" }).boundingBox();
  expect(x + width).toBeLessThan(900);
});

test("a Step that is pressed as soon as the button exists is taken", async () => {
  const profile = await newProfile();
  await profile.addInitScript(() => {
    new MutationObserver((_, observer) => {
      const step = document.querySelector("[title^=F11]");
      step?.click();
      if (step) observer.disconnect();
    }).observe(document, { subtree: true, childList: true });
  });
  await (await visit("", profile)).sees("follows __index in its metatable to Dog");
});
