// A project outside the checkout that has installed the package, and the ways to serve its page.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { expect, onTestFinished } from "vitest";
import { root } from "../../web/build/run.js";

/** The loop is hot enough to be compiled, and the check of the stack to be optimised. */
const program = `async function main({ createLua }, options) {
  const files = {
    "shapes/init.lua": "return {square = require 'shapes.square'}",
    "shapes/square.lua": "return function(n) return n * n end",
  };
  const lua = await createLua({ files, globals: { later: async (value) => value }, ...options });
  const [text] = await lua.run(\`
    local square, total = require("shapes").square, 0
    for n = 1, 1000000 do total = total + square(n % 10) end
    return later("total ") .. total\`);
  const nested = "return " + "type(".repeat(190) + "1" + ")".repeat(190);
  const fromTheEndOfTheStack = () => {
    try {
      return fromTheEndOfTheStack();
    } catch {
      return lua.runSync(nested);
    }
  };
  for (let round = 0; round < 4 && !options; round++) {
    for (let call = 0; call < 20000; call++) lua.memoryUsed;
    await new Promise((resolve) => setTimeout(resolve, 20));
    fromTheEndOfTheStack();
  }
  return text;
}`;
export const expected = "total 28500000";

const page = (from, worker) => `import * as lunette from "${from}";
${program}
const show = (text) => globalThis.document ? (document.title = text) : postMessage(text);
const inWorker = () => new Promise((resolve, reject) => {
  const worker = new Worker(${worker}, { type: "module" });
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = reject;
});
Promise.all([main(lunette), inWorker()]).then((texts) => show(texts.join(", ")), (error) => show("failed: " + error));`;
const worker = (from) => `import * as lunette from "${from}";
${program}
main(lunette).then(postMessage, (error) => postMessage("failed: " + error));`;
const html = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

const direct = "./node_modules/lunette/package/lunette.js";
const sources = {
  "package.json": '{ "private": true, "type": "module" }',
  "import.js": `${program}\nconsole.log(await main(await import("lunette")));`,
  "require.cjs": `${program}\nmain(require("lunette")).then(console.log);`,
  "server.js": `import * as lunette from "lunette";\n${program}\nmain(lunette).then(console.log);`,
  "forbidden.js": `import { readFileSync } from "node:fs";\n${program}
    const wasm = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve("lunette/lunette.wasm"))));
    let attempts = 0;
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct() { attempts++; throw new WebAssembly.CompileError("forbidden"); },
    });
    console.log(await main(await import("lunette"), { wasm }), attempts > 0);`,
  "index.html": html("./page.js"),
  "page.js": page("lunette", 'new URL("./worker.js", import.meta.url)'),
  "worker.js": worker("lunette"),
  "plain.html": html("./plain.js"),
  "plain.js": page(direct, '"./plain-worker.js"'),
  "plain-worker.js": worker(direct),
  "esbuild.html": html("./out/page.js"),
};

export class Consumer {
  folder = mkdtempSync(join(tmpdir(), "lunette-consumer-"));

  /** Installs from `specifier`, or else from a packed file of the package as it has been built. */
  constructor(specifier) {
    for (const [name, text] of Object.entries(sources)) this.write(name, text);
    const pack = () => this.run("npm", "pack", "--ignore-scripts", "--silent", root);
    this.run("npm", "install", "--no-audit", "--no-fund", specifier ?? `./${pack()}`);
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  run(command, ...args) {
    return execFileSync(command, args, { cwd: this.folder, encoding: "utf8" }).trim();
  }

  checkInNode() {
    for (const file of ["import.js", "require.cjs"]) expect(this.run("node", file)).toBe(expected);
    expect(this.run("node_modules/.bin/lunette", "-e", "print(_VERSION)")).toBe("Lua 5.5");
  }

  remove() {
    rmSync(this.folder, { recursive: true });
  }
}

const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";

async function serve(folder, path) {
  const server = createServer((request, response) => {
    try {
      const type = extname(request.url) === ".html" ? "text/html" : "text/javascript";
      const body = readFileSync(join(folder, request.url));
      response
        .writeHead(200, { "content-type": type, "content-security-policy": POLICY })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/${path}`;
}

const noConfiguration = (folder) => ({ root: folder, configFile: false, logLevel: "error" });

/** Each gives the address of a page that runs the program, and runs it in a worker. */
export const pages = {
  "a plain script": ({ folder }) => serve(folder, "plain.html"),
  async esbuild({ folder }) {
    const entryPoints = ["page.js", "worker.js"];
    await esbuild.build({
      absWorkingDir: folder,
      entryPoints,
      bundle: true,
      format: "esm",
      outdir: "out",
    });
    return serve(folder, "esbuild.html");
  },
  async "vite build"({ folder }) {
    await vite.build(noConfiguration(folder));
    return serve(join(folder, "dist"), "index.html");
  },
  async "vite dev"({ folder }) {
    const server = await vite.createServer({ ...noConfiguration(folder), server: { port: 0 } });
    onTestFinished(() => server.close());
    return (await server.listen()).resolvedUrls.local[0];
  },
};

/** For a Playwright or a Puppeteer browser. */
export async function checkPage(browser, address) {
  const tab = await browser.newPage();
  await tab.goto(address);
  await expect.poll(() => tab.title(), { timeout: 90_000 }).not.toBe("");
  expect(await tab.title()).toBe(`${expected}, ${expected}`);
  await tab.close();
}
