// The command's Lua state, and the ways in which it runs code and reports errors.

import { isatty } from "node:tty";
import { Operation } from "../lib/generated/lunette.js";
import { createLua, float, isLuaTable, LuaError } from "../lib/index.ts";
import { trace } from "../lib/inspect/trace.ts";
import { LuaState } from "../lib/lua.ts";
import { Run } from "../lib/run.ts";
import { isSource, toText } from "../lib/text.ts";
import type { Async, Conversion, Lua, LuaFunction, LuaTable, Source } from "../lib/types.ts";
import type { Invocation } from "./arguments.ts";
import { printSteps } from "./inspect.ts";
import { flush, readInput, writeError, writeOutput } from "./streams.ts";
import { realFiles, realShell } from "./system.ts";
import { readTerminal } from "./terminal.ts";

const MEMORY_BYTES = 2 ** 31;

/** Values that only pass through JS come back exactly as they were. */
export const LOSSLESS: Conversion = { strings: "bytes", numbers: "exact", tables: "handle" };
const restore = (value: unknown) => (typeof value === "number" ? float(value) : value);
const writeAtOnce = (isError: boolean, bytes: Uint8Array) =>
  isError ? writeError(bytes) : writeOutput(bytes);

export class Session {
  lua!: Lua;
  /** These two are taken before any script can replace them. */
  #loadfile!: LuaFunction;
  #readLine!: LuaFunction;
  #traces: Invocation["traces"];
  #run: Run | undefined;
  #interruption = new AbortController();

  static async open(invocation: Invocation): Promise<Session> {
    const session = new Session();
    const { words, script } = invocation;
    const catchUp = () => {
      LuaState.bridgeOf(lua).output.deliver();
      flush();
    };
    const lua = await createLua({
      version: invocation.version,
      jit: !invocation.onlyInterprets,
      ignoreEnvironment: invocation.ignoresEnvironment,
      environ: process.env,
      files: realFiles(catchUp),
      shell: realShell,
      limits: { memoryBytes: MEMORY_BYTES },
      globals: { arg: new Map(words.map((word, index) => [index - (script?.index ?? 0), word])) },
      stdout: (_text, bytes) => writeOutput(bytes),
      stderr: (_text, bytes) => writeError(bytes),
      // A trace puts the output in its place among the steps.
      ...(invocation.traces ? {} : { writeAtOnce }),
      stdin: () => session.#input(),
    });
    session.lua = lua;
    session.#traces = invocation.traces;
    [session.#loadfile, session.#readLine] = lua.runSync(`
      local stdin, read = io.stdin, io.stdin.read
      return loadfile, function() return read(stdin) end`) as [LuaFunction, LuaFunction];
    return session;
  }

  /** The first Ctrl-C raises an error in the script, and a second ends the process. */
  async call(callee: unknown, args: unknown[] = []): Promise<unknown[]> {
    this.#run = this.#start(callee, args);
    this.#interruption = new AbortController();
    process.once("SIGINT", this.#interrupt);
    try {
      return await this.#run.finish();
    } finally {
      process.off("SIGINT", this.#interrupt);
    }
  }

  /** As `call`, for the user's own code, which may be traced. */
  async runChunk(chunk: unknown, args: unknown[] = []): Promise<unknown[]> {
    if (!this.#traces) return this.call(chunk, args);
    const steps = trace(LuaState.bridgeOf(this.lua), () => this.#start(chunk, args));
    return printSteps(steps, this.#traces === "all");
  }

  async runText(source: string, name: string): Promise<void> {
    await this.runChunk(this.lua.load(source, { name }));
  }

  /** With no path, runs stdin. */
  async runFile(path: string | undefined, args: unknown[] = []): Promise<void> {
    const [chunk, message] = await this.call(this.#loadfile, [path]);
    if (!chunk) throw new LuaError("syntax", toText(message as Source), { value: message });
    await this.runChunk(chunk, args);
  }

  /** Takes `name=module`, or a module whose name up to any "-" is the global's. */
  async require(request: string): Promise<void> {
    const [, name = request.replace(/-.*/s, ""), module] = /^(?:(.*?)=)?(.*)$/s.exec(request) ?? [];
    const { globals } = this.lua;
    const [value] = await this.call(globals.get("require", LOSSLESS), [module]);
    globals.set(name, restore(value));
  }

  /** They come from `arg`, which earlier code may have changed. */
  scriptArguments(): unknown[] {
    const arg = this.lua.globals.get("arg", LOSSLESS);
    if (!isLuaTable(arg)) throw new LuaError("runtime", "'arg' is not a table");
    return Array.from({ length: arg.length }, (_, index) => arg.rawGet(index + 1, LOSSLESS));
  }

  /** Shares its buffer with `io.read`. */
  async readLine(): Promise<Uint8Array | undefined> {
    return (await this.call(this.#readLine))[0] as Uint8Array | undefined;
  }

  enableWarnings(): void {
    LuaState.bridgeOf(this.lua).state.enableWarnings();
  }

  /** Prints a script's error, and throws anything else again. */
  report(error: unknown, program?: string): void {
    if (!(error instanceof LuaError) || error.kind === "exit") throw error;
    const { value, message, traceback } = error;
    const metatable: LuaTable | undefined = isLuaTable(value) ? value.metatable : undefined;
    const describesItself = metatable?.rawGet("__tostring", LOSSLESS) !== undefined;
    if (program) writeError(`${program}: `);
    // The value has the very bytes, which need not be UTF-8.
    writeError(isSource(value) && toText(value) === message ? value : message);
    writeError(traceback && !describesItself ? `\n${traceback}\n` : "\n");
  }

  #start(callee: unknown, args: unknown[]): Run {
    const values = [callee, ...args].map(restore);
    return new Run(LuaState.bridgeOf(this.lua), Operation.Pass, values, String, LOSSLESS);
  }

  readonly #interrupt = (): void => {
    this.#run?.interrupt();
    this.#interruption.abort();
  };

  #input(): Async<Uint8Array | undefined> {
    // A trace cannot wait for a Promise.
    if (isatty(0) && !this.#traces) return readTerminal(this.#interruption.signal);
    // No listener can run while this blocks, so Ctrl-C has to end the process.
    const isListening = process.listenerCount("SIGINT") > 0;
    process.off("SIGINT", this.#interrupt);
    const bytes = readInput();
    if (isListening) process.once("SIGINT", this.#interrupt);
    return bytes;
  }
}
