// `--trace` and `--rewrite-env`.

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { type Lua, LuaError, type Step } from "../lib/index.ts";
import type { Invocation } from "./arguments.ts";
import { writeError, writeOutput } from "./streams.ts";

const MAX_INDENT = 12;
/** The main chunk's, which is called by the host's own frame. */
const TOP_DEPTH = 2;

/** The steps go to stderr, so that the script's own output stays as it is. */
export function printSteps(trace: Iterator<Step, unknown[]>, showsQuiet: boolean): unknown[] {
  for (;;) {
    const next = trace.next();
    if (next.done) return next.value;
    const { file, line, kind, depth, text, quiet } = next.value;
    if (quiet && !showsQuiet) continue;
    const indent = "  ".repeat(Math.max(0, Math.min(depth - TOP_DEPTH, MAX_INDENT)));
    writeError(`${`${file}:${line}`.padEnd(15)} ${kind.padEnd(7)} ${indent}${text}\n`);
  }
}

function printOne(lua: Lua, name: string, bytes: Buffer): void {
  // Latin-1 brings any other bytes through unchanged.
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const source = bytes.toString(encoding);
  const problem = lua.check(source);
  if (problem) throw new LuaError("syntax", `${name}:${problem.line}: ${problem.message}`);
  writeOutput(Buffer.from(lua.rewriteEnv(source).source, encoding));
}

function readScript(path: string | undefined): Buffer {
  try {
    return readFileSync(path ?? 0);
  } catch (cause) {
    throw new LuaError("runtime", `cannot open ${path ?? "stdin"}`, { cause });
  }
}

/** Runs nothing. */
export function printRewritten(lua: Lua, { steps, script }: Invocation): void {
  const statements = steps.filter(({ flag }) => flag === "e");
  for (const { value } of statements) printOne(lua, "(command line)", Buffer.from(`${value}\n`));
  if (script || statements.length === 0)
    printOne(lua, script?.path ?? "stdin", readScript(script?.path));
}
