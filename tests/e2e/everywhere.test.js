import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "vitest";
import { eventually, usePlayground } from "./playground.js";
import { weigh } from "./site.js";

const { visit, newProfile, site } = usePlayground();

const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

test("to run and step, a first visit asks only its own folder, for 500 kB gzipped", async () => {
  const profile = await newProfile();
  const urls = new Set();
  profile.on("request", (request) => urls.add(request.url()));
  const lua = await visit("", profile);
  await lua.run();
  await lua.button("Step").click();
  await lua.sees("follows __index");
  expect([...urls].filter((url) => !url.startsWith(site().url))).toEqual([]);
  const { page, wasm } = weigh(site(), urls);
  expect(wasm).toBeGreaterThan(0);
  expect(page + wasm).toBeLessThanOrEqual(500_000);
});

test("after one visit, the page and its lessons work offline", async () => {
  const profile = await newProfile({ serviceWorkers: "allow" });
  const first = await visit("", profile);
  await first.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await first.page.close();
  await profile.setOffline(true);
  const lua = await visit("#lesson=free-names", profile);
  expect(await lua.run()).toBe("15\n10\nnil\n");
  await lua.button("Step").click();
  await lua.page.getByRole("region", { name: "Stepper" }).waitFor();
  await lua.button("Check").waitFor();
  await Promise.all([lua.page.waitForEvent("download"), lua.button("Download a zip").click()]);
});

test("at 375 px the page runs, opens files, and never scrolls sideways", async () => {
  const lua = await visit("", await newProfile(phone));
  expect(await lua.run()).toBe("Rex says woof\n");
  for (const name of ["Run", "Stop", "Step", "Back", "Share", "Lessons"]) {
    const { x, width } = await lua.button(name).boundingBox();
    expect(x >= 0 && x + width <= 375, name).toBe(true);
  }
  await lua.button("Sidebar").tap();
  await lua.file("main.lua").tap({ position: { x: 40, y: 15 } });
  await lua.editor.waitFor();
  expect(await lua.page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test("the keyboard alone edits, runs, and gets from the editor to the prompt", async () => {
  const lua = await visit();
  const { keyboard } = lua.page;
  async function tabTo(control) {
    for (let presses = 0; presses < 30; presses++) {
      // In the editor, Escape frees the next Tab, unless it is needed to close the completions.
      await keyboard.press("Escape");
      await keyboard.press("Tab");
      if (await control.evaluate((element) => element === document.activeElement)) return;
    }
    throw new Error("Tab never reached the control.");
  }
  await tabTo(lua.editor);
  await keyboard.press("ControlOrMeta+a");
  await keyboard.type("n = 6 print(n) ");
  await keyboard.press("ControlOrMeta+Enter");
  await eventually(lua.output).toBe("6\n");
  await tabTo(lua.prompt);
  await keyboard.type("n * 7\n");
  await eventually(lua.output).toContain("42");
});

test.each([
  ["light", { colorScheme: "light" }],
  ["dark", { colorScheme: "dark" }],
  ["on a phone", phone],
])("axe finds nothing serious: %s", async (_, options) => {
  const lua = await visit("", await newProfile(options));
  async function audit() {
    const { violations } = await new AxeBuilder({ page: lua.page }).analyze();
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
      [],
    );
  }
  await lua.run();
  await lua.enter("rex");
  await lua.log.getByRole("button").click();
  await lua.enter("rex.a.b");
  await lua.write("for i = 1, 2 do i = 'one' end -- why");
  await lua.sees("valid in Lua 5.4");
  await audit();
  for (const name of [/^Drafts:/, "Help", "Lessons"]) {
    await lua.button(name).click();
    await lua.page.getByRole("dialog").waitFor();
    await audit();
    if (name !== "Lessons") await lua.page.keyboard.press("Escape");
  }
  await lua.page.getByRole("link", { name: "A folder as a module" }).click();
  await lua.button("Check").click();
  await lua.sees("Not yet");
  await audit();
});
