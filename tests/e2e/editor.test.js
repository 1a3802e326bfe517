import { expect, test } from "vitest";
import { codeLink, eventually, linkTo, usePlayground } from "./playground.js";

const { visit } = usePlayground();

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
  await lua.editor.click();
  await lua.page.locator(".editor [aria-autocomplete]").waitFor();
  await lua.editor.locator(".name-global").hover();
  await lua.sees("without asking __index");
  await lua.editor.locator(".name-upvalue").hover();
  await lua.sees("declared on line 1");
});

test("blocks indent as they are typed", async () => {
  const lua = await visit(codeLink(""));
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
