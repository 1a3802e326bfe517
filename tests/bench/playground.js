// Times the playground in Chromium, as a user meets it. Each figure is a median.
import { cpus } from "node:os";
import { launchChromium } from "../../web/build/chromium.js";
import { codeLink, linkTo, serveSite, weigh } from "../e2e/site.js";

const ROUNDS = 9;

const site = await serveSite();
const browser = await launchChromium();

/** Ten lines of ordinary Lua for each number. */
const section = (n) => `-- Totals the orders of region ${n}.
function M.total_${n}(orders, rate)
  local sum = 0
  for index, order in ipairs(orders) do
    if order.region == ${n} then sum = sum + order.price * rate end
    order.label = string.format("%d: %s", index, order.name)
  end
  return sum
end

`;
const source = (lines, first = 0) =>
  `local M = {}\n${Array.from({ length: lines / 10 }, (_, n) => section(first + n)).join("")}`;

const largeProject = Object.fromEntries(
  Array.from({ length: 500 }, (_, n) => [n ? `lib/m${n}.lua` : "main.lua", source(100, n * 10)]),
);

/** Runs in the page: `until(selector)` gives the time at which an element appears. */
function addUntil() {
  globalThis.until = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      function look() {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        resolve(performance.now());
      }
      look();
    });
  globalThis.press = (name) =>
    [...document.querySelectorAll("button")].find((b) => b.textContent.trim() === name).click();
}

async function inPage(fragment, use) {
  const page = await browser.newPage({ serviceWorkers: "block", permissions: ["clipboard-write"] });
  await page.addInitScript(addUntil);
  await page.goto(site.url + fragment, { waitUntil: "commit" });
  const result = await use(page);
  await page.close();
  return result;
}

async function median(measure) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

const firstOutput = (page) =>
  page.evaluate(async () => {
    await until(".controls");
    press("Run");
    return until(".stdout");
  });

const firstStep = (page) =>
  page.evaluate(async () => {
    await until(".name-local");
    const start = performance.now();
    press("Step");
    return (await until(".step-bar")) - start;
  });

async function keystrokes(page) {
  await page.locator(".editor .cm-content").press("ControlOrMeta+End");
  return median(async () => {
    await page.waitForTimeout(500);
    const timing = page.evaluate(async () => {
      const key = await new Promise((resolve) => addEventListener("keydown", resolve, true));
      return (await until(".problem")) - key.timeStamp;
    });
    await page.waitForTimeout(50);
    await page.keyboard.press("=");
    const time = await timing;
    await page.keyboard.press("Backspace");
    return time;
  });
}

const sharing = (page) =>
  page.evaluate(async () => {
    const start = await until(".name-local");
    press("Share");
    return (await until(".notice")) - start;
  });

/** Until the prompt has answered, which shows that the worker has really left the loop. */
const stopping = (page) =>
  page.evaluate(async () => {
    await until(".controls");
    press("Run");
    await until(".stdout");
    await new Promise((resolve) => setTimeout(resolve, 500));
    const prompt = document.querySelector(".prompt .cm-content");
    prompt.focus();
    document.execCommand("insertText", false, "1 ");
    await new Promise((resolve) => setTimeout(resolve, 200));
    const start = performance.now();
    press("Stop");
    prompt.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    return (await until(".values")) - start;
  });

async function firstLoad() {
  const page = await browser.newPage({ serviceWorkers: "block" });
  const urls = [];
  page.context().on("request", (request) => urls.push(request.url()));
  await page.addInitScript(addUntil);
  await page.goto(site.url);
  await firstOutput(page);
  await firstStep(page);
  await page.close();
  const { page: rest, wasm } = weigh(site, urls);
  const kB = (bytes) => `${Math.round(bytes / 1000)} kB`;
  return `First load, up to a step, gzipped: ${kB(wasm + rest)}, of which the wasm is ${kB(wasm)}`;
}

const fresh = (fragment, measure) => () => median(() => inPage(fragment, measure));
const typing = (files) => () => inPage(linkTo({ files }), keystrokes);
const cases = {
  "Load to first output, empty cache": fresh("", firstOutput),
  "First Step": fresh("", firstStep),
  "Keystroke to diagnostic, 5,000 lines": typing({ "main.lua": source(5000) }),
  "Keystroke to diagnostic, 20,000 lines": typing({ "main.lua": source(20_000) }),
  "Keystroke to diagnostic, 500 files": typing(largeProject),
  "Link of 500 files to the editor": fresh(linkTo({ files: largeProject }), (page) =>
    page.evaluate(() => until(".cm-line")),
  ),
  "Share, 500 files of 100 lines": fresh(linkTo({ files: largeProject }), sharing),
  "Stop an endless loop": fresh(codeLink("print() while true do end"), stopping),
  "Stop a flood of output": fresh(codeLink("for i = 1, 1e15 do print(i) end"), stopping),
};

console.log(`Chromium ${browser.version()}, ${cpus()[0]?.model}; median of ${ROUNDS}`);
try {
  console.log(await firstLoad());
  for (const [name, measure] of Object.entries(cases)) {
    console.log(`${name.padEnd(40)}${(await measure()).toFixed(0).padStart(6)} ms`);
  }
} finally {
  await browser.close();
  await site.close();
}
