import puppeteer from "puppeteer-core";
import { findOnPath } from "../../web/build/run.js";

export function launchFirefox() {
  const executablePath = process.env.FIREFOX || findOnPath("firefox", "firefox-esr");
  if (!executablePath) throw new Error("Set FIREFOX to the path of Firefox.");
  return puppeteer.launch({ browser: "firefox", executablePath });
}
