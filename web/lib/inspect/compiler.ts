// What the compiler makes of a source. None of it runs anything.

import type { Bridge } from "../bridge.ts";
import { LuaError } from "../error.ts";
import { toText, utf8Encoder } from "../text.ts";
import { decodeNames, rewrite } from "./rewrite.ts";
import type { CompiledFunction, Name, Rewriting, SyntaxProblem } from "./types.ts";

export const parseJson = <T>(bytes: Uint8Array): T => JSON.parse(toText(bytes));

function encode(source: string): Uint8Array {
  if (typeof source !== "string") throw new TypeError("the source is a string");
  return utf8Encoder.encode(source);
}

export const check = ({ state }: Bridge, source: string): SyntaxProblem | undefined =>
  parseJson<SyntaxProblem[]>(state.check(encode(source)))[0];

export const names = ({ state }: Bridge, source: string): Name[] =>
  decodeNames(source, state.names(encode(source)));

export function bytecode(bridge: Bridge, source: string): CompiledFunction[] {
  const functions = parseJson<CompiledFunction[]>(bridge.state.bytecode(encode(source)));
  const problem = functions.length === 0 && check(bridge, source);
  if (!problem) return functions;
  const { line, message, incomplete } = problem;
  throw new LuaError("syntax", `script:${line}: ${message}`, {
    frames: [{ file: "script", line }],
    incomplete,
  });
}

export const rewriteEnv = (bridge: Bridge, source: string): Rewriting =>
  rewrite(source, names(bridge, source), bytecode(bridge, source));
