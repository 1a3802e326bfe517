import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, test } from "vitest";
import { root } from "../../web/build/run.js";
import { Consumer, checkPage, pages } from "../support/consumer.js";
import { launchFirefox } from "../support/firefox.js";

let consumer;
let browser;

// npm clones the last commit and builds it from nothing.
beforeAll(async () => {
  consumer = new Consumer(`git+${pathToFileURL(root)}`);
  browser = await launchFirefox();
}, 1_200_000);

afterAll(async () => {
  await browser?.close();
  consumer?.remove();
});

test("installed from a git URL, the package runs in Node", () => {
  consumer.checkInNode();
});

test.each(Object.keys(pages))("it runs in Firefox with %s", async (name) => {
  await checkPage(browser, await pages[name](consumer));
});
