import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { environ } from "./command.js";

/** The ways to run Lua in the package, which must all give the same answers. */
export const configurations = {
  interpreter: { jit: false },
  jit: { jit: true },
  compile: { jit: true, stress: { compile: true } },
  exits: { jit: true, stress: { compile: true, exits: true } },
  collect: { jit: true, stress: { collect: true } },
  early: { jit: true, stress: { early: true } },
  "early-exits": { jit: true, stress: { early: true, exits: true } },
  "early-collect": { jit: true, stress: { early: true, collect: true } },
  trace: { jit: false, trace: true },
};

function readFolder(folder) {
  const names = readdirSync(folder, { recursive: true });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name.replaceAll(sep, "/"), readFileSync(join(folder, name))]),
  );
}

/** Like `runCommand`, in a new state of the package. `trace: true` runs it step by step. */
export async function runPackage({ trace, ...options }, source, how = {}) {
  const { name = "main.lua", folder, timeoutMs = 100_000 } = how;
  const { createLua, LuaError } = await import("lunette");
  const written = { stdout: [], stderr: [] };
  const collect = (stream) => (_text, bytes) => written[stream].push(Buffer.from(bytes));
  const streams = { stdout: collect("stdout"), stderr: collect("stderr") };
  const files = folder ? readFolder(folder) : {};
  const lua = await createLua({ environ, files, ...streams, ...options });
  const runOptions = { name, timeoutMs };
  let failure;
  try {
    if (trace) for (const _step of lua.trace(source, runOptions));
    else await lua.run(source, runOptions);
    // Finalizers run now, and may print.
    lua.close();
  } catch (error) {
    // Anything but a LuaError is a crash, which may have left no state to close.
    const crashed = !(error instanceof LuaError);
    failure = crashed ? error.stack : `${error.kind}: ${error.message}`;
    if (!crashed) lua.close();
  }
  const text = (stream) => Buffer.concat(written[stream]).toString();
  return { stdout: text("stdout"), stderr: text("stderr"), failure };
}
