import { createLua, LuaError } from "lunette";
import { expect, onTestFinished } from "vitest";

/** A state that is closed when the test ends. `lua.printed` is all that it has written to stdout. */
export async function open(options = {}) {
  const lua = await createLua({ stdout: (text) => (lua.printed += text), ...options });
  lua.printed = "";
  onTestFinished(() => lua.close());
  return lua;
}

/** The LuaError that an action throws, or rejects with. */
export async function failure(action) {
  const error = await (async () => ({ succeededWith: await action() }))().catch((error) => error);
  expect(error).toBeInstanceOf(LuaError);
  return error;
}

export const sleep = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));

export const bytes = (...values) => new Uint8Array(values);
