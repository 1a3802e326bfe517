import { readdirSync, readFileSync } from "node:fs";
import { nativeLibrary } from "lunette";

const folder = new URL("programs/", import.meta.url);

export const programs = readdirSync(folder)
  .filter((name) => name.endsWith(".lua"))
  .map((name) => ({ name, source: readFileSync(new URL(name, folder), "utf8") }));

export const files = {
  "lib/util/greet.lua": "return { hello = 1 }",
  "util/greet/init.lua": "error('hidden')",
  "socket.so": nativeLibrary({ luaopen_socket_core: () => ({ version: 3 }) }),
};

/** Every step of a trace, with how it ended. */
export function collect(trace) {
  const steps = [];
  try {
    for (const step of trace) steps.push(step);
    return { steps };
  } catch (error) {
    return { steps, error };
  }
}
