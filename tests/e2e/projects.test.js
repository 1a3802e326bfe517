import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { codeLink, eventually, linkTo, usePlayground } from "./playground.js";

const { visit } = usePlayground();

const choose = (lua, name, bytes) =>
  lua.page
    .locator("input[type=file]")
    .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });

async function download(lua) {
  const [file] = await Promise.all([
    lua.page.waitForEvent("download"),
    lua.button("Download a zip").first().click(),
  ]);
  return readFileSync(await file.path());
}

async function name(lua, path) {
  await lua.page.locator(".files input:focus").fill(path);
  await lua.page.keyboard.press("Enter");
}

test("files are created, moved, deleted and restored", async () => {
  const lua = await visit(codeLink("print((require 'src.util'))"));
  await lua.button("New file").click();
  await name(lua, "lib/util.lua");
  await lua.write("return 'found'");
  await lua.file("lib").click();
  await lua.file("lib").press("F2");
  await name(lua, "src");
  expect(await lua.run()).toBe("found\n");

  await lua.file("src").press("Delete");
  expect(await lua.run()).toContain("module 'src.util' not found");
  await lua.button("Undo").click();
  expect(await lua.run()).toBe("found\n");
});

test("a new file without an extension is a module, and takes the typing at once", async () => {
  const lua = await visit(codeLink("print((require 'util'))"));
  await lua.button("New file").click();
  await name(lua, "util");
  await lua.page.locator(".editor .cm-focused").waitFor();
  await lua.page.keyboard.type("return 7 ");
  expect(await lua.run()).toBe("7\n");
});

test("a name that is taken or leaves the project is refused", async () => {
  const lua = await visit();
  await lua.button("New file").click();
  for (const [path, refusal] of [
    ["main.lua", "already exists"],
    ["../x.lua", "cannot be a name"],
    ["main.lua/x", "is a file"],
  ]) {
    await name(lua, path);
    await lua.sees(refusal);
  }
  expect(await lua.page.getByRole("treeitem").count()).toBe(1);
});

test("the entry file and environment variables decide the run", async () => {
  const lua = await visit(
    linkTo({ files: { "main.lua": "", "b.lua": "print(arg[0], os.getenv 'WHO')" } }),
  );
  await lua.file("b.lua").click();
  await lua.button("Make this the entry file").click();
  await lua.button("Environment variables").click();
  await lua.page.getByLabel("Name 1").fill("WHO");
  await lua.page.getByLabel("Value 1").fill("me");
  await lua.button("Close").click();
  expect(await lua.run()).toBe("b.lua\tme\n");
});

test("what a program writes can be read and kept, and never replaces a file by itself", async () => {
  const source = "io.open('out.txt', 'w'):write('made'):close() io.open('main.lua', 'w'):close()";
  const lua = await visit(codeLink(source));
  await lua.run();
  expect(await lua.text()).toBe(source);
  await lua.button("out.txt").click();
  expect(await lua.text()).toBe("made");
  await lua.button("Keep out.txt in the project").click();
  await lua.file("out.txt").waitFor();
});

test.each([
  [
    "Latin-1 and CRLF",
    Buffer.from("#!/bin/lua\r\nlocal s = 'é'\r\nprint(#s)\r\n", "latin1"),
    "1\n",
  ],
  ["a byte order mark", Buffer.from("\ufefflocal s = 'é'\nprint(#s)\n"), "2\n"],
])("a file with %s runs, and keeps its bytes through an edit", async (_, bytes, output) => {
  const lua = await visit();
  await choose(lua, "main.lua", bytes);
  await lua.sees("replacing 1");
  expect(await lua.run()).toBe(output);
  await lua.editor.press("ControlOrMeta+End");
  await lua.page.keyboard.type(";");
  const saved = unzipSync(await download(lua))["main.lua"];
  expect(Buffer.from(saved)).toEqual(Buffer.concat([bytes, Buffer.from(";")]));
});

test("a downloaded zip opens again with its settings", async () => {
  const files = { "main.lua": "", "é/start.lua": "print(_VERSION, os.getenv 'A')" };
  const first = await visit(
    linkTo({ files, entry: "é/start.lua", version: "5.4", environ: { A: "b" } }),
  );
  const second = await visit();
  await choose(second, "project.zip", await download(first));
  await second.sees("as a new draft");
  expect(await second.run()).toBe("Lua 5.4\tb\n");
});

test.each([
  ["is damaged", strToU8("no zip at all")],
  ["unusable path", zipSync({ "../up.lua": strToU8("") })],
  ["too much", zipSync({ "big.lua": new Uint8Array(17 << 20) })],
])("a bad zip is refused: %s", async (refusal, bytes) => {
  const lua = await visit();
  await choose(lua, "bad.zip", bytes);
  await lua.sees(refusal);
  expect(await lua.run()).toBe("Rex says woof\n");
});

test("a dropped folder of 500 files opens whole", async () => {
  const folder = mkdtempSync(join(tmpdir(), "lunette-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "m"));
  for (let i = 1; i <= 500; i++) writeFileSync(join(folder, `m/n${i}.lua`), `return ${i}`);
  writeFileSync(
    join(folder, "main.lua"),
    "local s = 0 for i = 1, 500 do s = s + require('m.n' .. i) end print(s)",
  );

  const lua = await visit();
  const devtools = await lua.page.context().newCDPSession(lua.page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 200, data });
  }
  await eventually(() => lua.page.getByRole("treeitem").count()).toBe(502);
  expect(await lua.run()).toBe("125250\n");
});
