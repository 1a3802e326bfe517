import { execFileSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";

export const root = join(import.meta.dirname, "../..");

/**
 * Runs a program in the project's root. If it fails, its own output says why, so this only exits.
 * @param {string} program
 * @param {string[]} args
 * @param {{ capture?: boolean }} [options] `capture` returns the output instead of showing it.
 * @returns {string}
 */
export function run(program, args, { capture = false } = {}) {
  try {
    const stdout = capture ? "pipe" : "inherit";
    return execFileSync(program, args, {
      cwd: root,
      encoding: "utf8",
      stdio: ["inherit", stdout, "inherit"],
    });
  } catch (error) {
    const missing = /** @type {NodeJS.ErrnoException} */ (error).code === "ENOENT";
    console.error(missing ? `${program} is not on PATH.` : `Failed: ${program} ${args.join(" ")}`);
    process.exit(1);
  }
}

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}
