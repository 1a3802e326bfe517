import { environ } from "./command.js";

/** The ways to run Lua in the package, which must all give the same answers. */
export const configurations = {
  interpreter: { jit: false },
  jit: { jit: true },
  compile: { jit: true, stress: { compile: true } },
  exits: { jit: true, stress: { compile: true, exits: true } },
  collect: { jit: true, stress: { collect: true } },
  trace: { jit: false, trace: true },
};

/** Like `runCommand`, in a new state of the package. `trace: true` runs it step by step. */
export async function runPackage({ trace, ...options }, source, { timeoutMs = 100_000 } = {}) {
  const { createLua, LuaError } = await import("lunette");
  const written = { stdout: [], stderr: [] };
  const collect = (stream) => (_text, bytes) => written[stream].push(Buffer.from(bytes));
  const streams = { stdout: collect("stdout"), stderr: collect("stderr") };
  const lua = await createLua({ environ, ...streams, ...options });
  const runOptions = { name: "main.lua", timeoutMs };
  let failure;
  try {
    if (trace) for (const _step of lua.trace(source, runOptions));
    else await lua.run(source, runOptions);
  } catch (error) {
    if (!(error instanceof LuaError)) throw error;
    failure = `${error.kind}: ${error.message}`;
  }
  // Finalizers run now, and may print.
  lua.close();
  const text = (stream) => Buffer.concat(written[stream]).toString();
  return { stdout: text("stdout"), stderr: text("stderr"), failure };
}
