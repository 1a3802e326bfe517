// The interactive mode.

import { isatty } from "node:tty";
import { LuaError } from "../lib/error.ts";
import { isSource, toText } from "../lib/text.ts";
import type { LuaFunction, Source } from "../lib/types.ts";
import { LOSSLESS, type Session } from "./session.ts";
import { flush, writeError, writeOutput } from "./streams.ts";
import { terminal } from "./terminal.ts";

const CANCELLED = Symbol("cancelled");

/** Gives nothing at the end of the input. */
type LineReader = (prompt: string) => Promise<Source | typeof CANCELLED | undefined>;

/** The terminal is only in raw mode during a prompt, so that scripts read it as usual. */
async function lineEditor(): Promise<LineReader> {
  const { createInterface } = await import("node:readline");
  const history: string[] = [];
  /** A paste can bring several at once. */
  const lines: Awaited<ReturnType<LineReader>>[] = [];
  return async (prompt) => {
    if (lines.length > 0) return lines.shift();
    flush();
    const [input, output] = [terminal(), process.stdout];
    const editor = createInterface({ input, output, prompt, history, historySize: 1000 });
    const take = (line: (typeof lines)[number]) => {
      if (lines.push(line) === 1) queueMicrotask(() => editor.close());
    };
    editor.on("line", take).on("SIGINT", () => take(CANCELLED));
    editor.prompt();
    await new Promise((resolve) => editor.once("close", resolve));
    return lines.shift();
  };
}

function plainReader(session: Session): LineReader {
  return (prompt) => {
    writeOutput(prompt);
    return session.readLine();
  };
}

async function promptOf(session: Session, name: string, usual: string): Promise<string> {
  const { globals } = session.lua;
  const prompt = globals.rawGet(name, LOSSLESS);
  if (prompt === undefined) return usual;
  const [text] = await session.call(globals.rawGet("tostring"), [prompt]).catch(() => []);
  return isSource(text) ? toText(text) : usual;
}

const joined = (...parts: Source[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** The function, or the syntax error. */
function compile({ lua }: Session, source: Source): LuaFunction | LuaError {
  try {
    return lua.load(source, { name: "=stdin", mode: "t" });
  } catch (error) {
    if (error instanceof LuaError) return error;
    throw error;
  }
}

/** An expression, or as many lines as it takes to complete a statement. */
async function readChunk(session: Session, read: LineReader): ReturnType<typeof readRest> {
  const line = await read(await promptOf(session, "_PROMPT", "> "));
  if (line === undefined || line === CANCELLED) return line;
  const is54 = session.lua.version === "5.4";
  const first = Buffer.from(line);
  const source =
    is54 && toText(line).startsWith("=") ? joined("return ", first.subarray(1)) : first;
  const expression = compile(session, joined("return ", source, ";"));
  if (!(expression instanceof LuaError)) return expression;
  if (!is54 && /^[ \t]*local([ \t]|$)/.test(toText(line))) {
    writeError("warning: locals do not survive across lines in interactive mode\n");
  }
  return readRest(session, read, source);
}

async function readRest(
  session: Session,
  read: LineReader,
  start: Source,
): Promise<LuaFunction | typeof CANCELLED | undefined> {
  for (let source = start; ;) {
    // A space keeps a first line that starts with "#" from passing for a shebang.
    const chunk = compile(session, joined(" ", source));
    if (!(chunk instanceof LuaError)) return chunk;
    const line = chunk.incomplete
      ? await read(await promptOf(session, "_PROMPT2", ">> "))
      : undefined;
    if (line === undefined) throw chunk;
    if (line === CANCELLED) return line;
    source = joined(source, "\n", line);
  }
}

async function printResults(session: Session, results: unknown[]): Promise<void> {
  try {
    await session.call(session.lua.globals.get("print", LOSSLESS), results);
  } catch (error) {
    if (!(error instanceof LuaError) || error.kind === "exit") throw error;
    writeError(`error calling 'print' (${error.message})\n`);
  }
}

export async function repl(session: Session): Promise<void> {
  const read = isatty(0) && isatty(1) ? await lineEditor() : plainReader(session);
  for (;;) {
    try {
      const chunk = await readChunk(session, read);
      if (chunk === undefined || chunk === CANCELLED) writeOutput("\n");
      if (chunk === undefined) return;
      const results = chunk === CANCELLED ? [] : await session.runChunk(chunk);
      if (results.length > 0) await printResults(session, results);
    } catch (error) {
      session.report(error);
    }
  }
}
