// Where a measurement runs. Each one gets a new process, so that engines share no compiled code.
import { fork } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../../web/build/run.js";
import { findRealLua, runCommand } from "../support/command.js";
import { sample } from "./measure.js";
import { asScript } from "./programs.js";

const TIMEOUT_MS = 120_000;

export function nodeHost() {
  const measure = (job) =>
    new Promise((resolve) => {
      const child = fork(new URL("child.js", import.meta.url), { timeout: TIMEOUT_MS });
      child.once("message", resolve);
      child.once("close", (code, signal) =>
        resolve({ failure: "error", detail: `ended with ${signal ?? code}` }),
      );
      child.send(job);
    });
  return { name: `Node ${process.versions.node}`, measure, close() {} };
}

const CACHE = "node_modules/.vite-bench";

/** Vite would append source maps, several times the size of what a site really serves. */
const enginesAsBundled = {
  name: "engines-as-bundled",
  configureServer({ middlewares }) {
    middlewares.use(`/${CACHE}/deps`, (request, response, next) => {
      const file = join(root, CACHE, "deps", basename(request.url.split("?")[0]));
      if (!existsSync(file)) return next();
      response.setHeader("Content-Type", "text/javascript").end(readFileSync(file));
    });
  },
};

export async function chromiumHost() {
  const { createServer } = await import("vite");
  const { launchChromium } = await import("../../web/build/chromium.js");
  const server = await createServer({
    configFile: false,
    root,
    logLevel: "error",
    cacheDir: CACHE,
    plugins: [enginesAsBundled],
    server: { port: 0, watch: null, hmr: false },
    optimizeDeps: {
      noDiscovery: true,
      include: ["lunette", "wasmoon", "fengari"],
      force: true,
      rolldownOptions: { transform: { define: { "process.env.FENGARICONF": "undefined" } } },
    },
  });
  await server.listen();

  async function inNewBrowser(action) {
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.goto(`${server.resolvedUrls.local[0]}tests/bench/page.html`);
      return await action(page, browser);
    } finally {
      await browser.close();
    }
  }

  // Loading each engine once keeps the server's own start-up out of the cold times.
  const version = await inNewBrowser(async (page, browser) => {
    await page.evaluate("Promise.allSettled(Object.values(engines).map((load) => load()))");
    return browser.version();
  });
  return {
    name: `Chromium ${version}`,
    measure: (job) => inNewBrowser((page) => page.evaluate((job) => globalThis.measure(job), job)),
    close: () => server.close(),
  };
}

/** Real Lua of the program's version if there is one, else 5.4, which runs them all. */
export function measureNative({ program, runs }) {
  const lua = findRealLua(program.version) ?? findRealLua("5.4");
  if (!lua) return { failure: "n/a", detail: `no real Lua ${program.version}` };
  return sample(program, runs, () => {
    const start = performance.now();
    const { stdout, failure } = runCommand([lua], asScript(program));
    if (failure !== undefined) throw new Error(failure);
    const [result, seconds] = stdout.split("\n");
    return { result, ms: seconds * 1000, totalMs: performance.now() - start };
  });
}
