import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { linkTo, usePlayground } from "../e2e/playground.js";
import { realLua, versions } from "../support/command.js";
import { launchFirefox } from "../support/firefox.js";

const { visit, site } = usePlayground();

const library = (name) =>
  readFileSync(join(process.env.LUA_LIBRARIES ?? "/usr/share/lua/5.1", name), "utf8");

test.each(versions)("the page prints what Lua %s prints from its zip", async (version) => {
  const files = {
    "main.lua": `local report = require "app.report"\nprint(report '{"é": [1, 2.5, {"a": true}]}')`,
    "app/report.lua": `local json, inspect = require "dkjson", require "inspect"
      return function(text)
        local value = json.decode(text)
        return inspect(value), json.encode(value)
      end`,
    "vendor/dkjson.lua": library("dkjson.lua"),
    "vendor/inspect.lua": library("inspect.lua"),
  };
  const environ = { LUA_PATH: "./vendor/?.lua;./?.lua" };
  const lua = await visit(linkTo({ files, version, environ }));
  const printed = await lua.run();

  const [download] = await Promise.all([
    lua.page.waitForEvent("download"),
    lua.button("Download a zip").click(),
  ]);
  const cwd = mkdtempSync(join(tmpdir(), "lunette-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(await download.path())))) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), bytes);
  }
  expect(printed).toContain("2.5");
  expect(printed).toBe(
    execFileSync(realLua(version)[0], ["main.lua"], { cwd, env: environ, encoding: "utf8" }),
  );
});

test("in Firefox the page runs, steps, and keeps a draft", async () => {
  const browser = await launchFirefox();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1360, height: 860 });
  const press = (name) => page.locator(`::-p-xpath(//button[normalize-space()="${name}"])`).click();
  const shows = (selector, text) => page.waitForSelector(`${selector} ::-p-text(${text})`);

  await page.goto(site().url);
  await press("Run");
  await shows("[role=log]", "Rex says woof");
  await press("Step");
  await page.waitForSelector(".cm-step");

  await page.type(".editor .cm-content", "--[[kept]]");
  await shows(".header", "Saved");
  await page.reload();
  await shows(".editor", "kept");
});
