// Checks a new state's options, and creates its half in WebAssembly.

import { Setting, type State } from "./generated/lunette.js";
import { checkLimit, memoryError } from "./limits.ts";
import type { Runtime } from "./runtime.ts";
import { isFileSystem, type Services } from "./services.ts";
import type { LibraryName, LuaOptions } from "./types.ts";

export const memoryLimitOf = ({ limits }: LuaOptions): number =>
  Math.min(limits?.memoryBytes ?? 2 ** 30, 2 ** 32 - 1);

/** In the order of the crate's `Library`. */
const LIBRARIES: readonly LibraryName[] = [
  "base",
  "package",
  "coroutine",
  "debug",
  "io",
  "math",
  "os",
  "string",
  "table",
  "utf8",
];

function libraryBits(libs: LuaOptions["libs"] = "all"): number {
  if (libs === "safe") return 0;
  const names = libs === "all" ? LIBRARIES : libs;
  if (!Array.isArray(names)) throw new TypeError('libs is "all", "safe" or an array of names');
  return names.reduce((bits: number, name: LibraryName) => {
    if (!LIBRARIES.includes(name)) throw new TypeError(`there is no library "${name}"`);
    return bits | (1 << LIBRARIES.indexOf(name));
  }, 0);
}

const LIMITS = ["timeoutMs", "instructions", "memoryBytes"] as const;

/** A limit that is misspelled or misplaced would hold nothing. */
function checkLimits(options: LuaOptions): void {
  const { limits = {} } = options;
  for (const name of LIMITS) {
    if (name in options) throw new TypeError(`${name} belongs in the option limits`);
    checkLimit(name, limits[name]);
  }
  const unknown = Object.keys(limits).find((key) => !LIMITS.some((name) => name === key));
  if (unknown) throw new TypeError(`there is no limit "${unknown}", only ${LIMITS.join(", ")}`);
}

export function createState(runtime: Runtime, services: Services, options: LuaOptions): State {
  const { version = "5.5", stress = {} } = options;
  if (version !== "5.5" && version !== "5.4") throw new TypeError('version is "5.5" or "5.4"');
  checkLimits(options);
  const settings =
    (version === "5.4" ? Setting.Lua54 : 0) |
    (options.jit === false ? 0 : Setting.Jit) |
    (options.resolve ? Setting.Resolver : 0) |
    (isFileSystem(options.files) ? Setting.HostFiles : 0) |
    (options.shell ? Setting.Shell : 0) |
    (options.libs === "safe" ? Setting.Safe : 0) |
    (options.ignoreEnvironment ? Setting.IgnoreEnvironment : 0) |
    (stress.collect ? Setting.StressCollector : 0) |
    (stress.compile ? Setting.CompileEverything : 0) |
    (stress.early ? Setting.CompileEarly : 0) |
    (stress.exits ? Setting.ForceExits : 0);
  const memory = memoryLimitOf(options);
  const state = runtime.State.create(services, settings, libraryBits(options.libs), memory);
  if (!state) throw memoryError();
  return state;
}
