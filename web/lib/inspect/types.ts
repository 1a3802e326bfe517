// The public types for looking inside the compiler and the VM.

import type { LuaError } from "../error.ts";

/** Offsets in a source, as a JavaScript string. */
export interface Span {
  start: number;
  end: number;
}

export interface SyntaxProblem {
  /** What follows "file:line: " in Lua's message. */
  message: string;
  line: number;
  span: Span;
  /** More input could complete the chunk. */
  incomplete: boolean;
}

/** How an `_ENV` was declared. "upvalue" is the one that every chunk is given. */
export type Binding = "upvalue" | "local" | "parameter";

export interface Environment {
  binding: Binding;
  /** Absent for the chunk's own. */
  declaration?: Span;
  /** It belongs to an enclosing function, or to the chunk. */
  captured: boolean;
}

/** One occurrence of a variable's name, and what the compiler decided that it means. */
export interface Name {
  name: string;
  span: Span;
  access: "read" | "write" | "declare";
  /** "global" is covered by a `global` declaration, and "free" by none. */
  scope: "local" | "upvalue" | "constant" | "global" | "free";
  declaration?: Span;
  /** For "global" and "free": the `_ENV` that it is a field of. */
  environment?: Environment;
}

export interface FreeName extends Name {
  line: number;
  environment: Environment;
  /** Where `_ENV.name` is in the rewritten source. */
  rewritten: Span;
  instruction?: Instruction;
}

export interface Rewriting {
  source: string;
  names: FreeName[];
}

export interface Instruction {
  opcode: string;
  /** Such as `r0 u0:_ENV "print"`. */
  operands: string;
  help: string;
  /** 0 for an instruction that the compiler added for its own needs. */
  line: number;
  span: Span;
}

export interface CompiledFunction {
  /** 0 for the main chunk. */
  line: number;
  parameters: number;
  vararg: boolean;
  registers: number;
  upvalues: string[];
  /** Each is in scope from instruction `from`, up to `to`. */
  locals: { name: string; register: number; from: number; to: number }[];
  instructions: Instruction[];
}

/** A Lua value, seen without running any metamethod. */
export interface Seen {
  type: "nil" | "boolean" | "number" | "string" | "table" | "function" | "thread" | "userdata";
  /** A number or a boolean as Lua prints it, or the first 400 bytes of a string. */
  text?: string;
  /** The bytes in a string that was cut. */
  length?: number;
  /** The outermost variable that has held the object so far, or a library function's own name. */
  name?: string;
  /** Objects are numbered as steps first mention them. */
  id?: number;
  /** Opens the object, in the `State` that gave it. */
  ref?: number;
  builtin?: true;
  /** Where a Lua function starts; 0 for a chunk. */
  line?: number;
  isGlobals?: true;
  /** In a step: a table's first entries, and whether it has more. */
  fields?: Field[];
  more?: boolean;
}

export interface Field {
  key: Seen;
  value: Seen;
}

/** A source that has run, or been loaded. */
export interface Chunk {
  id: number;
  /** As error messages name it. */
  file: string;
  /** As `debug.getinfo` does: "@main.lua". */
  name: string;
  /** Empty for a binary chunk. */
  source: string;
}

export type StepKind = Step["kind"];

/** What is known of every step without replaying it. */
export interface Outline {
  /** Counts from 0, quiet steps too. */
  index: number;
  kind: StepKind;
  chunk: number;
  line: number;
  /** The calls in progress, in this coroutine and in those that wait for it. */
  depth: number;
  /** Routine, such as looking up `print`, so viewers hide it at first. */
  quiet: boolean;
  /** One more round of a cycle that an earlier step named. Such steps are quiet too. */
  folded: boolean;
}

interface Common extends Outline {
  file: string;
  span: Span;
  /** One sentence, with code in backticks. */
  text: string;
  /** The instruction, as indices into `lua.bytecode(source)` and its `instructions`. */
  function: number;
  pc: number;
  coroutine?: Seen;
  /** While a metamethod runs: the first hop of the operation that called it. */
  within?: number;
}

export interface LineStep extends Common {
  kind: "line";
  /** The first line of a function that is made here. Lua does that on its last line. */
  defines?: number;
}

export interface CallStep extends Common {
  kind: "call";
  callee: Seen;
  /** The first 16 of `count`. */
  arguments: Seen[];
  count: number;
  tail?: boolean;
  /** The metamethod that the function is called as. */
  event?: string;
}

export interface ReturnStep extends Common {
  kind: "return";
  callee: Seen;
  values: Seen[];
  count: number;
  event?: string;
}

export interface OutputStep extends Common {
  kind: "output";
  stream: "stdout" | "stderr";
  output: string;
}

export interface ErrorStep extends Common {
  kind: "error";
  value: Seen;
  /** A `pcall` or a coroutine's resumer is waiting for it. */
  caught: boolean;
}

/** A chunk was compiled, or the debug library gave a function another `_ENV`. */
export interface LoadStep extends Common {
  kind: "load";
  loaded: Chunk;
  callee: Seen;
  environment: Seen;
  /** The `_ENV` that was replaced. */
  previous?: Seen;
}

export interface EnvStep extends Common {
  kind: "env";
  name: string;
  access: "read" | "write";
  binding: Binding;
  environment: Seen;
  /** The environment has such a field of its own. */
  found: boolean;
  /** It has not, and a metamethod takes over. */
  deferred: boolean;
  value: Seen;
}

/** One metatable is asked for one event. */
export interface MetaStep extends Common {
  kind: "meta";
  event: string;
  /** "value" is anything else, such as the string in `__name`. */
  handler: "table" | "function" | "none" | "value";
  object: Seen;
  metatable?: Seen;
  /** What the metatable holds for the event. */
  target: Seen;
  /** The key, the other operand, or the error that `__close` is given. */
  other?: Seen;
  /** What is being assigned. */
  value?: Seen;
  /** What the table in `target` holds for the key, which ends the search. */
  found?: Seen;
  /** Counts the hops of one operation from 0. For an operator, 1 is the right operand. */
  hop: number;
  /** The index of hop 0. */
  start: number;
  /** The same function is handling the same operation already, or the tables form a ring. */
  cycle?: "function" | "tables";
  /** For a cycle of functions: the raw function that would end it. */
  remedy?: string;
  /** Why `__eq` was not asked: the operands are the same object, or of different types. */
  skipped?: "same" | "types";
  /** `__gc` or `__mode` was noted by `setmetatable`, for later. */
  deferred?: true;
  /** How many entries the collector took from a weak table. */
  removed?: number;
}

export interface RawStep extends Common {
  kind: "raw";
  operation: "rawget" | "rawset" | "rawequal" | "rawlen" | "next";
  object: Seen;
  metatable?: Seen;
  /** The metamethod that the ordinary operation would have asked for, and its handler. */
  event: string;
  bypassed?: Seen;
  arguments: Seen[];
  values: Seen[];
}

export interface SearchStep extends Common {
  kind: "search";
  module: string;
  searcher: "preload" | "lua" | "c" | "all-in-one" | "custom" | "searchpath";
  /** The file that was tried, and the template that it came from. */
  path?: string;
  template?: string;
  found: boolean;
  /** The `luaopen_` function that was looked for in the file. */
  symbol?: string;
  /** Files that later templates would have found. */
  shadows?: string[];
  /** What a custom searcher returned. */
  value?: Seen;
}

/** `require` reads `package.loaded`, calls the loader with `value` second, or has its result. */
export interface RequireStep extends Common {
  kind: "require";
  module: string;
  phase: "cache" | "loader" | "done";
  found: boolean;
  value: Seen;
}

export type Step =
  | LineStep
  | CallStep
  | ReturnStep
  | OutputStep
  | ErrorStep
  | LoadStep
  | EnvStep
  | MetaStep
  | RawStep
  | SearchStep
  | RequireStep;

export interface Variable {
  name: string;
  value: Seen;
}

export interface CallFrame {
  callee: Seen;
  locals: Variable[];
  upvalues: Variable[];
  /** Both are absent for a library function. */
  chunk?: number;
  line?: number;
  coroutine?: Seen;
}

/** One page of what an object holds. */
export interface Contents {
  entries: Field[];
  /** The position of the next page. */
  next?: number;
  metatable?: Seen;
  upvalues: Variable[];
  /** Of a coroutine. */
  status?: string;
}

export interface Finding {
  /** A Lua expression that reaches it from inside the environment. */
  path: string;
  risk: string;
  kind: "debug" | "io" | "os" | "load" | "require" | "collector" | "globals" | "shared";
  /** Its index in `nodes`. */
  node: number;
}

export interface AuditNode {
  value: Seen;
  path: string;
  /** The node that the shortest path comes through, and how; the environment has neither. */
  parent?: number;
  via?: string;
  /** Its fields can be read through `__index`, but the script cannot get the table itself. */
  indirect?: true;
  /** Other ways from here to tables that were reached already. */
  links: { via: string; node: number }[];
}

export interface Audit {
  findings: Finding[];
  /** Every table and function that is reachable, nearest first. */
  nodes: AuditNode[];
}

/** The state at one step. It is good until the recording is next used for another step. */
export interface State {
  /** Innermost first: those of the running coroutine and its resumers, or of `coroutine`. */
  frames(options?: { skip?: number; count?: number; coroutine?: Seen }): CallFrame[];
  open(value: Seen, options?: { position?: number; count?: number }): Contents;
  readonly globals: Seen;
  /** An object that an earlier step mentioned, ready to open; `undefined` once it is collected. */
  find(value: Seen): Seen | undefined;
  audit(environment: Seen): Audit;
}

export interface Written {
  /** The index of the `output` step. */
  step: number;
  stream: "stdout" | "stderr";
  text: string;
}

/** A run that can be looked at, at any step, in any order. */
export interface Recording extends Disposable {
  /** How many steps are known. */
  readonly length: number;
  /** "waiting" is for `provideInput`; "full" has reached the most steps that a recording holds. */
  readonly status: "running" | "waiting" | "finished" | "failed" | "full";
  /** Why it failed. */
  readonly error: LuaError | undefined;
  readonly chunks: readonly Chunk[];
  readonly output: readonly Written[];
  /** Runs on until it knows `length` steps, can go no further, or has taken about `budgetMs`. */
  extend(length: number, budgetMs?: number): void;
  /** Answers a read of standard input. `null` is its end. */
  provideInput(text: string | null): void;
  outline(index: number): Outline;
  /** The nearest known step that passes the test, looking from `from` itself in one direction. */
  find(from: number, direction: 1 | -1, test: (outline: Outline) => boolean): Outline | undefined;
  step(index: number): Step;
  state(index: number): State;
  close(): void;
}
