// Plain JS has no types to catch a mistaken option, and one that was meant to confine a script would
// silently hold nothing.

import { Convert } from "./protocol.ts";
import type { CallOptions, Conversion, LoadOptions, LuaOptions } from "./types.ts";

const simplified = (name: string) => name.toLowerCase().replace(/s$/, "");

/** Other keys are let through: one object may hold the options of several things. */
function checker(names: string[], misnomers: Record<string, string>): (options: object) => void {
  const known = new Set(names);
  const meant = new Map(Object.entries(misnomers));
  for (const name of names) meant.set(simplified(name), name);
  return (options) => {
    if (typeof options !== "object" || options === null || Symbol.iterator in options) {
      throw new TypeError("the options are a plain object, such as { args, env }");
    }
    for (const key in options) {
      const name = known.has(key) ? undefined : meant.get(simplified(key));
      if (name && (options as Record<string, unknown>)[key] !== undefined) {
        throw new TypeError(`there is no option "${key}": use ${name}`);
      }
    }
  };
}

export const checkStateOptions: (options: LuaOptions) => void = /* @__PURE__ */ checker(
  ["libs", "limits", "globals", "modules", "files", "nulls"],
  { sandbox: 'libs: "safe"', safe: 'libs: "safe"', timeout: "limits.timeoutMs" },
);

const RUN_LIMITS = "timeoutMs, instructions or signal";

const checkRunKeys = /* @__PURE__ */ checker(
  ["args", "env", "timeoutMs", "instructions", "signal", "strings", "numbers", "tables"],
  {
    sandbox: "env",
    environment: "env",
    limit: RUN_LIMITS,
    timeout: RUN_LIMITS,
    memorybyte: RUN_LIMITS,
  },
);

export function checkRunOptions(options: CallOptions & LoadOptions): void {
  checkRunKeys(options);
  if (options.signal && typeof options.signal.aborted !== "boolean") {
    throw new TypeError("signal is an AbortSignal");
  }
}

export function checkArguments(args: readonly unknown[] = []): readonly unknown[] {
  if (Array.isArray(args)) return args;
  throw new TypeError("args is an array");
}

function chooses(options: Conversion, name: keyof Conversion, choice: string): boolean {
  const value = options[name] ?? "auto";
  if (value !== "auto" && value !== choice) throw new TypeError(`${name} is "auto" or "${choice}"`);
  return value === choice;
}

export function conversionBits(options: Conversion | undefined): number {
  if (!options) return 0;
  return (
    (chooses(options, "strings", "bytes") ? Convert.bytes : 0) |
    (chooses(options, "numbers", "exact") ? Convert.exact : 0) |
    (chooses(options, "tables", "handle") ? Convert.handles : 0)
  );
}
