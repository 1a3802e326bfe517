import { expect, test } from "vitest";
import { codeLink, eventually, linkTo, usePlayground } from "./playground.js";

const { visit, newProfile } = usePlayground();

const problem = (lua) => () => lua.page.locator(".problem .grow").allTextContents();
const options = (lua) => () => lua.page.locator(".cm-completionLabel").allTextContents();

test("the compiler's error shows as the user types, and goes when it is fixed", async () => {
  const lua = await visit(codeLink("local x <const> = 1\n"));
  await lua.editor.press("ControlOrMeta+End");
  await lua.page.keyboard.type("x = 2");
  await eventually(problem(lua)).toEqual(["attempt to assign to const variable 'x'"]);
  await lua.write("x = 2");
  await eventually(problem(lua)).toEqual([]);
});

test("code that only the other version accepts offers the switch", async () => {
  const lua = await visit(codeLink("for i = 1, 1 do i = 5 print(i, _VERSION) end"));
  await lua.button("This is valid in Lua 5.4: switch").click();
  await eventually(problem(lua)).toEqual([]);
  expect(await lua.run()).toBe("5\tLua 5.4\n");
});

test("names are coloured as the compiler resolves them", async () => {
  const lua = await visit(
    codeLink(
      "local global = 'é'\nglobal g\nreturn function(p) goto x ::x:: return global, p, g end",
    ),
  );
  const coloured = (kind) => () => lua.editor.locator(kind).allTextContents();
  await eventually(coloured(".name-upvalue")).toEqual(["global"]);
  expect(await coloured(".name-global")()).toEqual(["g", "g"]);
  expect(await coloured(".name-local")()).toEqual(["global", "p", "p"]);
  expect((await coloured(".tok-keyword")()).join(" ")).toBe(
    "local global return function goto ::x:: return end",
  );
});

test("completion knows the library, the locals in scope, modules and their fields", async () => {
  const files = {
    "main.lua": "",
    "lib/shapes.lua": "local M = {}\nfunction M.area() end\nreturn M",
  };
  const lua = await visit(linkTo({ files }));
  const cases = [
    ["x = string.", "gs", ["gsub"]],
    ["do local zebra_out end local zebra_in\nprint(", "zeb", ["zebra_in"]],
    ["require '", "lib", ["lib.shapes"]],
    ["local s = require 'lib.shapes'\ns.", "a", ["area"]],
  ];
  for (const [before, typed, expected] of cases) {
    await lua.write(before);
    await lua.page.keyboard.type(typed);
    await eventually(options(lua)).toEqual(expected);
  }
});

test("hovering explains a library function and an upvalue", async () => {
  const lua = await visit(codeLink("local n\nreturn function() return rawget(n) end"));
  await lua.turnToEditor();
  await lua.editor.locator(".name-global").hover();
  await lua.sees("without asking __index");
  await lua.editor.locator(".name-upvalue").hover();
  await lua.sees("declared on line 1");
});

test("blocks indent as they are typed", async () => {
  const lua = await visit(codeLink(""));
  await lua.turnToEditor();
  await lua.editor.pressSequentially("if x then\nprint(1)\nelse\nprint(2)\nend\n");
  expect(await lua.text()).toBe("if x then\n  print(1)\nelse\n  print(2)\nend\n");
});

test("each file keeps its own undo history", async () => {
  const lua = await visit(linkTo({ files: { "main.lua": "-- one", "b.lua": "-- two" } }));
  await lua.write("-- changed");
  await lua.file("b.lua").click();
  await lua.editor.press("ControlOrMeta+z");
  expect(await lua.text()).toBe("-- two");
  await lua.file("main.lua").click();
  await lua.editor.press("ControlOrMeta+z");
  expect(await lua.text()).toBe("-- one");
});

test("typing and running do not wait for the aids, and what was typed can then be undone", async () => {
  const profile = await newProfile();
  const { promise: held, resolve: release } = Promise.withResolvers();
  await profile.route("**/aids-*", (route) => held.then(() => route.continue()));
  const lua = await visit(codeLink("print(1)"), profile);
  await lua.editor.press("End");
  await lua.page.keyboard.type("\nprint 'ab");
  await lua.page.keyboard.press("Backspace");
  await lua.page.keyboard.type("'");
  expect(await lua.run()).toBe("1\na\n");
  expect(await lua.editor.locator(".tok-string").textContent()).toBe("'a'");
  await lua.enter("6 * 7");
  await eventually(lua.output).toContain("42");
  release();
  await lua.turnToEditor();
  await lua.editor.press("ControlOrMeta+z");
  expect(await lua.text()).toBe("print(1)");
});

test("a long comment is coloured as one, far below its start", async () => {
  const source = `local s = "--[["\n--[==[\n${"if ]] then\n".repeat(5000)}]==] return`;
  const lua = await visit(linkTo({ files: { "main.lua": source } }));
  await lua.turnToEditor();
  await lua.editor.press("ControlOrMeta+End");
  const last = (kind) => () => lua.editor.locator(kind).last().textContent();
  await eventually(last(".tok-comment")).toBe("]==]");
  expect(await lua.editor.locator(".tok-keyword").allTextContents()).toEqual(["return"]);
});

test("the parameter that is being typed is shown, unless a local hides the function", async () => {
  const lua = await visit();
  const parameter = () => lua.page.locator(".cm-signature b").allTextContents();
  await lua.write("");
  await lua.page.keyboard.type("print(rawset({ 1, 2 }, '(,'");
  await eventually(parameter).toEqual(["key"]);
  await lua.page.keyboard.press("Home");
  await eventually(parameter).toEqual([]);
  await lua.write("local rawset\nrawset(1");
  await eventually(() => lua.editor.locator(".name-local").count()).toBe(2);
  await lua.page.keyboard.type(",");
  expect(await parameter()).toEqual([]);
});

test("a name leads to its declaration, and a module's name to its file", async () => {
  const files = { "main.lua": "local u = require 'lib.u'\nreturn u", "lib/u.lua": "-- here" };
  const lua = await visit(linkTo({ files }));
  await lua.turnToEditor();
  await lua.editor.locator(".name-local").nth(1).click();
  await lua.page.keyboard.press("ControlOrMeta+b");
  await lua.page.keyboard.type("_");
  expect(await lua.text()).toMatch(/^local _u =/);
  await lua.editor.locator(".tok-string").click({ modifiers: ["ControlOrMeta"] });
  await eventually(lua.text).toBe("-- here");
});
