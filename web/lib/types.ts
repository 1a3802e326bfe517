// The package's public types.

/// <reference lib="esnext.disposable" preserve="true" />

import type {
  Audit,
  CompiledFunction,
  Name,
  Rewriting,
  Step,
  SyntaxProblem,
} from "./inspect/types.ts";

export type Async<T> = T | PromiseLike<T>;

/** Text is encoded as UTF-8; bytes are taken as they are. */
export type Source = string | Uint8Array;

export type LuaVersion = "5.5" | "5.4";

export type LibraryName =
  "base" | "package" | "coroutine" | "table" | "io" | "os" | "string" | "math" | "utf8" | "debug";

/** For each run. A script can neither catch nor remove these. */
export interface Limits {
  timeoutMs?: number;
  /** Counted in units of about one instruction. Library functions count the work that they do. */
  instructions?: number;
}

export interface LuaOptions {
  /** Default: "5.5". */
  version?: LuaVersion;
  /** What `require`, `dofile` and `io` see. A record is copied into the state's own memory. */
  files?: Record<string, Source | NativeLibrary> | FileSystem;
  /** The directory that relative paths start from in the file map. Default: "/". */
  cwd?: string;
  /** What `require(name)` returns, through `package.preload`. */
  modules?: Record<string, unknown>;
  /** Gives the source of a module that is found nowhere else, or `undefined` if there is none. */
  resolve?(name: string): Async<Source | undefined>;
  globals?: Record<string, unknown>;
  /** For `os.getenv`, `LUA_PATH` and `LUA_CPATH`. Default: empty. */
  environ?: Record<string, string | undefined>;
  /** Default: "all", none of which reaches the host. */
  libs?: "all" | "safe" | LibraryName[];
  /** Gets each write; `print` makes one. Default: the console. */
  stdout?(text: string, bytes: Uint8Array): void;
  stderr?(text: string, bytes: Uint8Array): void;
  /** Gives more input, or `null` at its end. A line ends with "\n". Default: no input. */
  stdin?(): Async<Source | null | undefined>;
  /** Default: 1 GiB, and no time limit. */
  limits?: Limits & { memoryBytes?: number };
  /** Default: true. Where the host forbids compiling at run time, the interpreter runs. */
  jit?: boolean;
  /** Default: the package's own. All states share the first one that loads. */
  wasm?: URL | string | BufferSource | WebAssembly.Module;
  /** "sentinel" turns `null` into a light userdata, and back, so that JSON keeps its nulls. */
  nulls?: "nil" | "sentinel";
  /** Seeds `math.random` and string hashes. Default: a random one. */
  seed?: number;
  clock?: Clock;
  /** For `os.execute` and `io.popen`. Default: none. */
  shell?: Shell;
  /** @internal As `lua -E`. */
  ignoreEnvironment?: boolean;
  /** @internal Takes output in mid-slice. It must not throw, keep the bytes or use the state. */
  writeAtOnce?: (isError: boolean, bytes: Uint8Array) => void;
  /** @internal Modes for testing the collector and the compiled tier. */
  stress?: { collect?: boolean; compile?: boolean; early?: boolean; exits?: boolean };
}

/** What a script is told about time. Limits always use the real clock. */
export interface Clock {
  /** Milliseconds since 1970, for `os.time` and `os.date`. Default: `Date.now`. */
  now?(): number;
  /** Seconds, for `os.clock`. Default: the time since the state was made. */
  elapsed?(): number;
  /** How many seconds local time is ahead of UTC at a moment. Default: the host's zone. */
  utcOffset?(epochMs: number): number;
}

/** How values that leave Lua are converted. */
export interface Conversion {
  /** "bytes" gives every string as a Uint8Array, except the keys of objects. */
  strings?: "auto" | "bytes";
  /** "exact" gives every integer as a bigint, so that a number is always a float. */
  numbers?: "auto" | "exact";
  /** "handle" gives every table as a LuaTable. */
  tables?: "auto" | "handle";
}

/** The limits hold for each call of the chunk, in place of the state's. */
export interface LoadOptions extends Limits {
  /** The file name in messages. One that starts with "=" or "@" is a chunk name, as in Lua. */
  name?: string;
  /** The chunk's `_ENV`. An object is copied, and holds all that the chunk sees. */
  env?: object | LuaTable;
  /** Whether the source may be text, a binary chunk or both. Default: "t" for a string, with `env`
   * or with `libs: "safe"`; otherwise "bt". */
  mode?: "t" | "b" | "bt";
}

export interface CallOptions extends Limits, Conversion {
  /** Runs a chunk from `load` against this environment, without compiling it again. */
  env?: object | LuaTable;
  signal?: AbortSignal;
}

export interface RunOptions extends LoadOptions, CallOptions {
  /** The chunk's `...`. */
  args?: readonly unknown[];
}

export interface Lua extends Disposable {
  readonly version: LuaVersion;
  /** Gives every result. The event loop gets a turn about every 10 ms. */
  run(source: Source, options?: RunOptions): Promise<unknown[]>;
  /** Throws if the script would have to wait. */
  runSync(source: Source, options?: RunOptions): unknown[];
  /** Compiles without running. */
  load(source: Source, options?: LoadOptions): LuaFunction;
  readonly globals: LuaTable;
  /** The in-memory files. Not available when `files` is a FileSystem. */
  readonly files: FileMap;
  /** In bytes, with garbage that has yet to be collected. */
  readonly memoryUsed: number;
  /** A new table in Lua, with a copy of `contents`. */
  table(contents?: object): LuaTable;
  /** A safe environment to pass as `env`. */
  sandbox(grants?: Record<string, unknown>): LuaTable;
  /** What a script could reach from an environment, and each way out of it. Runs nothing. */
  audit(env: LuaTable): Audit;
  /** The compiler's error, if the source has one. */
  check(source: string): SyntaxProblem | undefined;
  /** What each variable's name means, as far as the first error. */
  names(source: string): Name[];
  /** Each function's instructions, outer before inner. */
  bytecode(source: string): CompiledFunction[];
  /** The same program, with `_ENV.` in front of each global. */
  rewriteEnv(source: string): Rewriting;
  /** Runs as it is read, and returns the results. Like `runSync`, it cannot wait. */
  trace(source: Source, options?: RunOptions): Generator<Step, unknown[]>;
  /** Ends the runs in progress, runs finalizers under the state's limits, and frees everything. */
  close(): void;
}

/** A Lua object that JS holds. An object has one handle, which is freed when JS drops it. */
export interface LuaHandle extends Disposable {
  readonly type: "table" | "function" | "thread" | "userdata";
  /** As `tostring` gives it, but running no metamethod: "table: 0x0001a2b0". */
  toString(): string;
  /** Lets go of the object now. JS frees dropped handles only when the event loop turns. */
  release(): void;
}

/** Iteration is raw, in the order of `next`. */
export interface LuaTable extends LuaHandle, Iterable<[key: unknown, value: unknown]> {
  readonly type: "table";
  /** `table[key]`, with metamethods. */
  get<T = unknown>(key: unknown, options?: Conversion): T;
  /** `table[key] = value`, with metamethods. */
  set(key: unknown, value: unknown): void;
  rawGet<T = unknown>(key: unknown, options?: Conversion): T;
  rawSet(key: unknown, value: unknown): void;
  /** The raw length. */
  readonly length: number;
  /** The real metatable, even one that `__metatable` hides. */
  metatable: LuaTable | undefined;
  /** Lazy, so the start of a huge table costs little. */
  entries(options?: Conversion): IterableIterator<[key: unknown, value: unknown]>;
  /** A deep copy of the table's own fields. Inner tables with metatables stay handles. */
  toJS<T = unknown>(options?: Conversion): T;
}

/** Calling it gives the first result, or a Promise of that if the function had to wait. */
// biome-ignore lint/suspicious/noExplicitAny: only the caller knows what a Lua function returns.
export interface LuaFunction<Result = any> extends LuaHandle {
  (...args: unknown[]): Result;
  readonly type: "function";
  run(args?: readonly unknown[], options?: CallOptions): Promise<unknown[]>;
  runSync(args?: readonly unknown[], options?: CallOptions): unknown[];
}

/** Paths start from the root, whatever the working directory is. */
export interface FileMap {
  /** The file's bytes, or `undefined` if there is no such file. */
  read(path: string): Uint8Array | undefined;
  /** The same, decoded as UTF-8. */
  readText(path: string): string | undefined;
  write(path: string, contents: Source | NativeLibrary): void;
  /** Says whether there was such a file. */
  delete(path: string): boolean;
  /** Every path, sorted, without a leading slash. */
  list(): string[];
}

/**
 * Files that the host keeps. Every method is synchronous. It fails by throwing, and an error's
 * `code`, such as "ENOENT", chooses the message that Lua gives.
 */
export interface FileSystem {
  open(path: string, mode: OpenMode): OpenFile;
  remove?(path: string): void;
  rename?(from: string, to: string): void;
  /** For `os.tmpname` and `io.tmpfile`. Default: "/tmp". */
  readonly temporaryFolder?: string;
}

/** As for C's `fopen`. With "x", the file must not exist yet. */
export type OpenMode = "r" | "w" | "a" | "wx" | "r+" | "w+" | "a+" | "wx+";

/** Runs commands. A status is an exit status, or the negated number of a signal. */
export interface Shell {
  execute(command: string): number;
  /** The command's output or input. Closing it gives the status. */
  open(command: string, mode: "r" | "w"): OpenFile & { close(): number };
}

export interface OpenFile {
  /** At most `length` bytes from `position` on; none at the end of the file. */
  read(position: number, length: number): Uint8Array;
  write?(position: number, bytes: Uint8Array): void;
  size(): number;
  close?(): void;
}

/** A file that stands where a `.so` would. */
export interface NativeLibrary {
  readonly symbols: Readonly<Record<string, (...args: never[]) => unknown>>;
}

export type LuaErrorKind =
  "syntax" | "runtime" | "memory" | "timeout" | "instructions" | "aborted" | "conversion" | "exit";

export interface Frame {
  /** "[C]" for a function that is not written in Lua. */
  file: string;
  line?: number;
  name?: string;
}
