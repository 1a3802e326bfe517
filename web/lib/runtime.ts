// The one WebAssembly instance that all states live in.

import { newGlue, type State } from "./generated/lunette.js";
import { prepareStackCheck } from "./stack.ts";
import type { LuaOptions } from "./types.ts";
import { defaultWasm } from "./wasm-source.ts";

export class Runtime {
  readonly State: typeof State;
  readonly memory: WebAssembly.Memory;
  bytes = new Uint8Array(0);
  view: DataView = new DataView(this.bytes.buffer);

  constructor(stateClass: typeof State, memory: WebAssembly.Memory) {
    this.State = stateClass;
    this.memory = memory;
    prepareStackCheck();
  }

  /** Growing the memory empties its views. */
  refresh(): void {
    if (this.bytes.length > 0) return;
    this.bytes = new Uint8Array(this.memory.buffer);
    this.view = new DataView(this.memory.buffer);
  }
}

const sharedGlue = /* @__PURE__ */ newGlue();

async function instantiate(wasm: LuaOptions["wasm"]): Promise<Runtime> {
  const source = wasm ?? (await defaultWasm());
  const isPath = source instanceof URL ? source.protocol === "file:" : typeof source === "string";
  const fs = isPath ? globalThis.process?.getBuiltinModule?.("node:fs") : undefined;
  const { memory } = fs
    ? sharedGlue.initSync({ module: fs.readFileSync(source as URL | string) })
    : await sharedGlue.init({ module_or_path: source });
  return new Runtime(sharedGlue.State, memory);
}

let shared: Promise<Runtime> | undefined;

export function sharedRuntime(wasm: LuaOptions["wasm"]): Promise<Runtime> {
  shared ??= instantiate(wasm).catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return shared;
}

/** Another instance, whose whole memory a recording may save and restore. */
export async function privateRuntime(wasm: LuaOptions["wasm"]): Promise<Runtime> {
  await sharedRuntime(wasm);
  const glue = newGlue();
  const { memory } = await glue.init({ module_or_path: sharedGlue.compiled() });
  return new Runtime(glue.State, memory);
}
