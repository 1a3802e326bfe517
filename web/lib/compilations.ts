// What the compiled tier has made of a state's hot code.

import { LuaState } from "./lua.ts";
import type { Lua } from "./types.ts";

const fates = [
  "running",
  "outgrown",
  "invalidated",
  "unsteady",
  "too-large",
  "too-many",
  "refused",
] as const;
const reasons = ["entry", "planned", "unreached", "guard", "call"] as const;

/** A place where compiled code has gone back to the interpreter. */
export interface CompiledExit {
  /** In the function that was running, which may have been inlined. 0 if it has none. */
  line: number;
  /** The bytecode instruction's name. */
  instruction: string;
  /**
   * - `entry`: the code could not start: it was invalid, or a pause or more stack was due.
   * - `planned`: the loop ended, a pause was due, or only the interpreter does this.
   * - `unreached`: the instruction had never run when it was compiled.
   * - `guard`: a type, shape or function was not the one that the code was made for.
   * - `call`: a function that it called had to leave: to yield, fail, pause or be interpreted.
   */
  reason: (typeof reasons)[number];
  times: number;
}

/** One attempt at compiling a function or a loop. */
export interface Compilation {
  file: string;
  firstLine: number;
  lastLine: number;
  kind: "function" | "loop";
  /**
   * - `running`: the code is in use.
   * - `outgrown`: one exit was taken so often that the code was dropped, to be compiled again.
   * - `invalidated`: something that it took as constant has changed, or has been collected.
   * - `unsteady`, `too-large`, `too-many`, `refused`: it stays interpreted, because it was compiled
   *   too often, is too large, the state has enough compiled code, or the host forbids compiling.
   */
  fate: (typeof fates)[number];
  /** The WebAssembly module. Empty if there is none. */
  wasm: Uint8Array;
  exits: CompiledExit[];
}

type RawExit = [line: number, instruction: string, reason: 0 | 1 | 2 | 3 | 4, times: number];
type Raw = [
  file: Uint8Array,
  firstLine: number,
  lastLine: number,
  isLoop: boolean,
  fate: 0 | 1 | 2 | 3 | 4 | 5 | 6,
  wasm: Uint8Array,
  exits: RawExit[],
];

function named([file, firstLine, lastLine, isLoop, fate, wasm, exits]: Raw): Compilation {
  return {
    file: new TextDecoder().decode(file),
    firstLine,
    lastLine,
    kind: isLoop ? "loop" : "function",
    fate: fates[fate],
    wasm,
    exits: exits.map(([line, instruction, reason, times]) => ({
      line,
      instruction,
      reason: reasons[reason],
      times,
    })),
  };
}

/** Starts to record compilations. The function returned gives the latest 500, oldest first. */
export function watchCompilations(lua: Lua): () => Compilation[] {
  const read = () => (LuaState.bridgeOf(lua).state.compilations() as Raw[]).map(named);
  read();
  return read;
}
