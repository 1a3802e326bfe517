import { findChromium } from "./chromium.js";
import { findOnPath, run } from "./run.js";

if (!findChromium()) {
  if (process.getuid?.() === 0 && findOnPath("apt-get")) {
    run("apt-get", ["update"]);
    run("apt-get", ["install", "--yes", "--no-install-recommends", "chromium"]);
  } else {
    const playwright = "node_modules/playwright-core/cli.js";
    run(process.execPath, [playwright, "install", "--no-shell", "chromium"]);
  }
}
