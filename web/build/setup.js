// Installs what a fresh clone lacks. It runs before `npm install`, so it imports no package.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.js";

/** @param {string} path */
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  const npm = /** @type {string} */ (process.env.npm_execpath);
  run(process.execPath, [npm, "install", "--include=dev", "--ignore-scripts", "--no-audit"]);
}

const target = "wasm32-unknown-unknown";
const libraries = run("rustc", ["--print", "target-libdir", "--target", target], { capture: true });
if (!existsSync(libraries.trim())) run("rustup", ["target", "add", target]);
