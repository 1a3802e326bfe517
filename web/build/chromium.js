import { chromium } from "playwright-core";
import { findOnPath, isExecutable } from "./run.js";

/** The browser that the CHROMIUM setting names, else one on PATH, else Playwright's download. */
export function findChromium() {
  return (
    process.env.CHROMIUM ||
    findOnPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable") ||
    [chromium.executablePath()].find(isExecutable)
  );
}

/**
 * A headless Chromium, for tests and benchmarks.
 * @param {string[]} [args]
 */
export function launchChromium(args = []) {
  const executablePath = findChromium();
  if (!executablePath) {
    throw new Error("No Chromium found. Set CHROMIUM, or run: node web/build/install-chromium.js");
  }
  return chromium.launch({ executablePath, args: ["--disable-quic", ...args] });
}
