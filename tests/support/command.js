import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { findOnPath } from "../../web/build/run.js";

export const versions = ["5.5", "5.4"];

/** What every script sees through `os.getenv`, whichever Lua runs it. */
export const environ = { LUA_PATH: "./?.lua;./?/init.lua", LUA_CPATH: "./?.so", TZ: "UTC" };

const setting = (version) => `LUA${version.replace(".", "")}`;

export const findRealLua = (version) =>
  process.env[setting(version)] || findOnPath(`lua${version}`);

/** The command line of real Lua. */
export function realLua(version) {
  const program = findRealLua(version);
  if (!program) throw new Error(`Set ${setting(version)} to the path of real Lua ${version}.`);
  return [program];
}

/**
 * Runs `source` as main.lua in a new folder, with a command that takes a script.
 * `failure` says why it did not end well, if it did not.
 */
export function runCommand(command, source, { timeoutMs = 60_000 } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "lunette-"));
  const [program, ...args] = command;
  try {
    writeFileSync(join(cwd, "main.lua"), source);
    const { stdout, stderr, status, signal, error } = spawnSync(
      program.includes("/") ? resolve(program) : program,
      [...args, "main.lua"],
      {
        cwd,
        env: { ...environ, PATH: process.env.PATH },
        encoding: "utf8",
        timeout: timeoutMs,
        maxBuffer: 1 << 28,
      },
    );
    if (error && stdout == null) throw error;
    const failure = status === 0 ? undefined : (error?.code ?? signal ?? stderr.trim());
    return { stdout, stderr, failure };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
