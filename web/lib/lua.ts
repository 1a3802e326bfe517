// A Lua state, as its user sees it.

import { Bridge } from "./bridge.ts";
import { DISPOSE } from "./dispose.ts";
import { LuaError } from "./error.ts";
import { MemoryFiles } from "./file-map.ts";
import { Operation } from "./generated/lunette.js";
import { anchorOf, checkEnvironment, isLuaTable } from "./handles.ts";
import * as compiler from "./inspect/compiler.ts";
import { auditTable } from "./inspect/state.ts";
import { trace } from "./inspect/trace.ts";
import type {
  Audit,
  CompiledFunction,
  Name,
  Rewriting,
  Step,
  SyntaxProblem,
} from "./inspect/types.ts";
import { checkArguments, checkRunOptions, checkStateOptions } from "./options.ts";
import { Convert } from "./protocol.ts";
import { BRIEF_FINALIZERS_MS, Run } from "./run.ts";
import { type Runtime, sharedRuntime } from "./runtime.ts";
import { isFileSystem } from "./services.ts";
import { isSource, utf8Encoder } from "./text.ts";
import type {
  FileMap,
  LoadOptions,
  Lua,
  LuaFunction,
  LuaOptions,
  LuaTable,
  LuaVersion,
  RunOptions,
  Source,
} from "./types.ts";

const nameChunkPart = (index: number) =>
  ["the source", "name", "mode", "env"][index] ?? `args[${index - 4}]`;

/** A Map or a LuaTable has no fields to copy, and would pass for empty. */
function fieldsOf<T>(name: string, record: Record<string, T> = {}): Record<string, T> {
  if (Symbol.iterator in Object(record)) throw new TypeError(`${name} is a plain object`);
  return { ...record };
}

/** A nil is lost when its object is copied, but is given in order to take a standard name away. */
function assignNils(fields: Record<string, unknown>, table: () => LuaTable): void {
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || value === null) table().rawSet(name, value);
  }
}

export class LuaState implements Lua {
  readonly version: LuaVersion;
  readonly #bridge: Bridge;
  #globals: LuaTable | undefined;
  #files: FileMap | undefined;
  #isClosing = false;

  constructor(runtime: Runtime, options: LuaOptions) {
    this.version = options.version ?? "5.5";
    this.#bridge = new Bridge(runtime, options);
    try {
      this.#furnish(options);
    } catch (error) {
      this.#bridge.free();
      throw error;
    }
  }

  /** For the package's own modules. */
  static bridgeOf(lua: Lua): Bridge {
    return (lua as LuaState).#bridge;
  }

  /** For the package's own modules: a run that has yet to take its first step. */
  start(source: Source, options: RunOptions = {}): Run {
    const values = [...this.#chunk(source, options), ...checkArguments(options.args)];
    return new Run(this.#bridge, Operation.Load, values, nameChunkPart, options);
  }

  async run(source: Source, options?: RunOptions): Promise<unknown[]> {
    return this.start(source, options).finish();
  }

  runSync(source: Source, options?: RunOptions): unknown[] {
    return this.start(source, options).finishSync();
  }

  load(source: Source, options: LoadOptions = {}): LuaFunction {
    const chunk = this.#chunk(source, options);
    const { timeoutMs, instructions } = options;
    const limits =
      (timeoutMs ?? instructions) === undefined ? undefined : { timeoutMs, instructions };
    return this.#bridge.operate(Operation.Load, chunk, 0, nameChunkPart, limits)[0] as LuaFunction;
  }

  get globals(): LuaTable {
    if (!this.#globals || anchorOf(this.#globals)?.number === 0) {
      this.#globals = this.#tableFrom(Operation.Globals, undefined, "globals");
    }
    return this.#globals;
  }

  get files(): FileMap {
    if (isFileSystem(this.#bridge.options.files)) {
      throw new TypeError("this state's files are in the FileSystem that it was given");
    }
    this.#files ??= new MemoryFiles(this.#bridge);
    return this.#files;
  }

  get memoryUsed(): number {
    return this.#bridge.isClosed ? 0 : this.#bridge.state.memoryUsed();
  }

  table(contents: object = {}): LuaTable {
    return this.#tableFrom(Operation.Pass, contents, "contents");
  }

  sandbox(grants: Record<string, unknown> = {}): LuaTable {
    const fields = fieldsOf("grants", grants);
    const env = this.#tableFrom(Operation.Sandbox, fields, "grants");
    assignNils(fields, () => env);
    return env;
  }

  audit(env: LuaTable): Audit {
    return auditTable(this.#bridge, env);
  }

  check(source: string): SyntaxProblem | undefined {
    return compiler.check(this.#bridge, source);
  }

  names(source: string): Name[] {
    return compiler.names(this.#bridge, source);
  }

  bytecode(source: string): CompiledFunction[] {
    return compiler.bytecode(this.#bridge, source);
  }

  rewriteEnv(source: string): Rewriting {
    return compiler.rewriteEnv(this.#bridge, source);
  }

  trace(source: Source, options?: RunOptions): Generator<Step, unknown[]> {
    return trace(this.#bridge, () => this.start(source, options));
  }

  close(): void {
    const bridge = this.#bridge;
    if (this.#isClosing || bridge.isClosed) return;
    const { state } = bridge;
    this.#isClosing = true;
    try {
      if (state.hasFinalizers()) this.#finalize();
    } finally {
      bridge.free();
    }
  }

  [DISPOSE](): void {
    this.close();
  }

  #finalize(): void {
    const bridge = this.#bridge;
    const limits = { ...bridge.latestLimits };
    // Closing cannot give the event loop a turn, so a stranger's finalizers must be brief.
    if (bridge.options.libs === "safe") {
      const asked = limits.timeoutMs ?? bridge.options.limits?.timeoutMs;
      limits.timeoutMs = Math.min(asked ?? Infinity, BRIEF_FINALIZERS_MS);
    }
    try {
      new Run(bridge, Operation.RunFinalizers, [], String, limits).finishSync();
    } catch (error) {
      // Like errors in finalizers, a limit that cuts them short is not the caller's to handle.
      if (!(error instanceof LuaError)) throw error;
    }
  }

  #furnish(options: LuaOptions): void {
    // Having modules is what gives a state with no package library a `require`.
    const { files, cwd, globals, modules = options.resolve && {} } = options;
    const bridge = this.#bridge;
    if (cwd !== undefined) bridge.state.setWorkingDirectory(utf8Encoder.encode(cwd));
    if (files && !isFileSystem(files)) {
      const entries = Object.entries(fieldsOf("files", files));
      for (const [path, contents] of entries) this.files.write(path, contents);
    }
    if (!globals && !modules) return;
    const name = (index: number) => (index === 0 ? "globals" : "modules");
    const fields = fieldsOf("globals", globals);
    bridge.operate(Operation.Furnish, [fields, modules && fieldsOf("modules", modules)], 0, name);
    assignNils(fields, () => this.globals);
  }

  #tableFrom(operation: Operation, operand: unknown, name: string): LuaTable {
    const [table] = this.#bridge.operate(operation, [operand], Convert.handles, () => name);
    if (!isLuaTable(table)) throw new TypeError(`${name} is a plain object, an array or a Map`);
    return table;
  }

  #chunk(source: Source, options: LoadOptions): unknown[] {
    checkRunOptions(options);
    const { name = "=script", env, mode } = options;
    if (!isSource(source)) throw new TypeError("the source is a string or a Uint8Array");
    if (typeof name !== "string") throw new TypeError("name is a string");
    const isConfined = env !== undefined || this.#bridge.options.libs === "safe";
    const usualMode = isConfined || typeof source === "string" ? "t" : "bt";
    const chunkName = name[0] === "=" || name[0] === "@" ? name : `@${name}`;
    return [source, chunkName, String(mode ?? usualMode), checkEnvironment(env)];
  }
}

/** A new Lua state, which shares nothing with any other. */
export async function createLua(options: LuaOptions = {}): Promise<Lua> {
  checkStateOptions(options);
  return new LuaState(await sharedRuntime(options.wasm), options);
}
