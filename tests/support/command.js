import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { findOnPath } from "../../web/build/run.js";

export const versions = ["5.5", "5.4"];

/** What every script sees through `os.getenv`, whichever Lua runs it. */
export const environ = {
  PATH: process.env.PATH ?? "",
  LUA_PATH: "./?.lua;./?/init.lua",
  LUA_CPATH: "./?.so",
  TZ: "UTC",
};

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
 * Runs `source` with a command that takes a script, in a new folder: empty, or a copy of `folder`.
 * `failure` says why it did not end well, if it did not.
 */
export function runCommand(
  command,
  source,
  { name = "main.lua", folder, timeoutMs = 60_000 } = {},
) {
  const cwd = mkdtempSync(join(tmpdir(), "lunette-"));
  const [program, ...args] = command;
  try {
    if (folder) cpSync(folder, cwd, { recursive: true });
    writeFileSync(join(cwd, name), source);
    const { stdout, stderr, status, signal, error } = spawnSync(
      program.includes("/") ? resolve(program) : program,
      [...args, name],
      {
        cwd,
        env: environ,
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
