import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { codeLink, eventually, linkTo, usePlayground } from "./playground.js";

const { visit, newProfile, site } = usePlayground();

const fixture = readFileSync(new URL("fixtures/link-1.txt", import.meta.url), "utf8").trim();

async function share(lua) {
  await lua.button("Share").click();
  await lua.sees("Link copied.");
  return lua.page.evaluate(() => navigator.clipboard.readText());
}

test("Share copies a link that opens the same project on the same panel", async () => {
  const lua = await visit();
  await lua.write("print(_VERSION, '☾')");
  await lua.page.getByLabel("Lua version").selectOption("5.4");
  await lua.page.getByRole("tab", { name: "Modules" }).click();
  const link = await share(lua);
  expect(link).toBe(lua.page.url());
  const json = JSON.parse(inflateRawSync(Buffer.from(link.split("#v1.")[1], "base64url")));
  expect(json).toMatchObject({ files: { "main.lua": "print(_VERSION, '☾')" }, panel: "require" });

  const reader = await visit(link);
  await reader.page.getByRole("tab", { name: "Modules", selected: true }).waitFor();
  expect(await reader.output()).toBe("");
  expect(await reader.run()).toBe("Lua 5.4\t☾\n");
});

test("a link of format 1 opens whole", async () => {
  const lua = await visit(fixture);
  expect(await lua.page.getByRole("alert").count()).toBe(0);
  expect(await lua.run()).toBe("Lua 5.4\tZoë\t233\n");
  await lua.file("empty").waitFor();
});

test("a link written by hand keeps its plus and its lone percent sign", async () => {
  expect(await (await visit("#code=print(1+7%4,%20'%C3%A9')")).run()).toBe("4\té\n");
});

test.each([
  ["cut short", fixture.slice(0, -12)],
  ["newer version", "#v2.abc"],
  ["past 16 MB", linkTo({ files: { "main.lua": " ".repeat(17 << 20) } })],
])("a link that cannot open says why: %s", async (reason, fragment) => {
  const lua = await visit(fragment);
  expect(await lua.page.getByRole("alert").textContent()).toContain(reason);
});

test("a project too large for a link is refused, with the offer of a zip", async () => {
  const lua = await visit();
  const buffer = randomBytes(1 << 20);
  await lua.page.locator("[type=file]").setInputFiles({ name: "a.bin", mimeType: "a/b", buffer });
  await lua.file("a.bin").waitFor();
  await lua.button("Share").click();
  const alert = lua.page.getByRole("alert");
  expect(await alert.textContent()).toContain("too large for a link");
  await Promise.all([lua.page.waitForEvent("download"), alert.getByText("Download").click()]);
});

test("a long link suggests the zip", async () => {
  const lua = await visit(codeLink(`-- ${randomBytes(3000).toString("hex")}`));
  await share(lua);
  await lua.sees("too long for some chat apps");
});

test("the embed snippet runs in another page, and stores nothing", async () => {
  const author = await visit(codeLink("print('framed')"));
  await share(author);
  await author.button("Embed").click();
  const snippet = await author.page.getByRole("textbox", { name: "HTML" }).inputValue();

  const blog = await (await newProfile()).newPage();
  await blog.route("**/blog", (route) =>
    route.fulfill({ contentType: "text/html", body: snippet }),
  );
  await blog.goto(new URL("/blog", site().url).href);
  const frame = blog.frameLocator("iframe");
  await frame.getByRole("textbox", { name: /^Code of/ }).pressSequentially(" ");
  await frame.getByRole("button", { name: "Run", exact: true }).click();
  await eventually(() => frame.getByRole("log").textContent()).toBe("framed\n");
  expect(await blog.evaluate(() => indexedDB.databases())).toEqual([]);
});

test("a link points at one hop of one lookup, and runs no further", async () => {
  const author = await visit();
  await author.button("Step").click();
  await author.sees("follows __index in its metatable to Dog");
  await author.button("Step").click();
  await author.sees("follows __index in its metatable to Animal");

  const reader = await visit(await share(author));
  await reader.sees("follows __index in its metatable to Animal");
  expect(await reader.editor.locator(".cm-step").textContent()).toBe("rex:speak");
  expect(await reader.output()).toBe("");
});
