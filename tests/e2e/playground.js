import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../../web/build/chromium.js";
import { serveSite } from "./site.js";

export { codeLink, linkTo } from "./site.js";

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** The page's controls, as a user finds them. */
function controlsOf(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const editor = page.getByRole("textbox", { name: /^Code of/ });
  const prompt = page.getByRole("textbox", { name: "Lua prompt" });
  const log = page.getByRole("log");
  const status = page.locator(".status");
  const output = () => log.textContent();
  /** Until the typing aids have loaded. */
  async function turnToEditor() {
    await editor.focus();
    await page.locator(".editor .cm-content[aria-autocomplete]").waitFor();
  }
  return {
    page,
    turnToEditor,
    button,
    editor,
    prompt,
    log,
    output,
    sees: (text) => page.getByText(text).first().waitFor(),
    file: (name) =>
      page.getByRole("treeitem", { name: RegExp(`^${RegExp.escape(name)}(, entry)?$`) }),
    text: async () => (await editor.locator(".cm-line").allTextContents()).join("\n"),
    async write(source) {
      await turnToEditor();
      await editor.press("ControlOrMeta+a");
      await page.keyboard.insertText(source);
    },
    async run() {
      await button("Run").click();
      await status.getByText(/Finished|error/).waitFor();
      return output();
    },
    async enter(line) {
      await prompt.focus();
      await page.keyboard.insertText(line);
      await page.keyboard.press("Enter");
    },
  };
}

/** Gives each test of a file a fresh browser profile, and fails it on an uncaught exception. */
export function usePlayground() {
  let browser;
  let site;
  const contexts = [];
  const exceptions = [];

  beforeAll(async () => {
    site = await serveSite();
    browser = await launchChromium();
  });
  afterEach(async () => {
    for (const context of contexts.splice(0)) await context.close();
    expect(exceptions.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await site?.close();
  });

  async function newProfile(options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1360, height: 860 },
      permissions: ["clipboard-read", "clipboard-write"],
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(20_000);
    context.on("weberror", (event) => exceptions.push(event.error().stack));
    contexts.push(context);
    return context;
  }

  async function visit(address = "", profile = undefined) {
    const page = await (profile ?? (await newProfile())).newPage();
    await page.goto(new URL(address, site.url).href);
    await page.getByRole("button", { name: "Run", exact: true }).waitFor();
    return controlsOf(page);
  }

  return { visit, newProfile, site: () => site };
}
