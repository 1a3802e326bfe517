import {
  type Compilation,
  createLua,
  isLuaTable,
  type Lua,
  LuaError,
  type LuaFunction,
  type LuaTable,
  watchCompilations,
} from "lunette";
import { KeptLocals } from "./kept-locals.ts";
import { type Member, membersAt } from "./members.ts";
import type { Outcome, Shown } from "./messages.ts";
import { fileFor, luaOptions } from "./options.ts";
import { type Listener, Output } from "./output.ts";
import { type Content, contentOf, otherVersion, type Project } from "./project.ts";
import { decode, encode, withoutPreamble } from "./text.ts";
import { exactly, Inspector } from "./values.ts";

/** For finalizers at closing and the trial under the other version. A run has no time limit. */
const CHORE_TIMEOUT_MS = 1000;
const PROMPT_CHUNK = "=stdin";

const sameContent = (a: Content | undefined, b: Content): boolean =>
  typeof a === "object" && typeof b === "object"
    ? a.length === b.length && a.every((byte, index) => byte === b[index])
    : a === b;

const createState = (project: Project, seed: number, streams: Streams): Promise<Lua> =>
  createLua({
    ...luaOptions(project),
    ...streams,
    seed,
    limits: { timeoutMs: CHORE_TIMEOUT_MS },
  });

interface Streams {
  stdout(text: string): void;
  stderr(text: string): void;
  stdin?(): Promise<string | null>;
}

const entryContent = ({ files, entry }: Project): Content => files.get(entry) ?? "";

const loadEntry = (lua: Lua, project: Project, source: string): LuaFunction =>
  lua.load(encode(entryContent(project), source), { name: `@${project.entry}`, mode: "bt" });

/** One Lua state: a run of the project, then whatever is typed at the prompt. */
export class Session {
  readonly inspector: Inspector;
  readonly compilations: () => Compilation[];
  readonly #lua: Lua;
  readonly #seed: number;
  readonly #locals: KeptLocals;
  readonly #strings: LuaTable;
  readonly #tostring: LuaFunction;
  #project: Project;
  #output: Output | undefined;
  #answer: ((text: string | null) => void) | undefined;
  #hasReadInput = false;

  static async start(project: Project): Promise<Session> {
    const seed = Math.floor(Math.random() * 2 ** 32);
    const lua = await createState(project, seed, {
      stdout: (text) => session.#output?.write("stdout", text),
      stderr: (text) => session.#output?.write("stderr", text),
      stdin: () => session.#askForInput(),
    });
    const session: Session = new Session(lua, project, seed);
    return session;
  }

  private constructor(lua: Lua, project: Project, seed: number) {
    this.#lua = lua;
    this.#project = project;
    this.#seed = seed;
    this.#locals = new KeptLocals(lua);
    this.#strings = lua.globals.get("string", exactly);
    this.#tostring = lua.globals.get("tostring");
    this.compilations = watchCompilations(lua);
    this.inspector = new Inspector(lua);
  }

  get lua(): Lua {
    return this.#lua;
  }

  run(signal: AbortSignal, listener: Listener): Promise<Outcome> {
    return this.#perform(listener, async () => {
      const prepared = this.#locals.prepare(this.#entrySource());
      const chunk = loadEntry(this.#lua, this.#project, prepared.source);
      this.#locals.collect(prepared, await call(chunk, [], signal));
    });
  }

  evaluate(
    line: string,
    project: Project,
    signal: AbortSignal,
    listener: Listener,
  ): Promise<Outcome> {
    this.#updateFiles(project);
    return this.#perform(listener, async (output) => {
      const source = this.#lua.check(`return ${line}`) ? line : `return ${line}`;
      // Compiled alone first, so that a syntax error speaks of the line as it was typed.
      this.#lua.load(source, { name: PROMPT_CHUNK });
      const prepared = this.#locals.prepare(source);
      const chunk = this.#locals.load(prepared.source, PROMPT_CHUNK);
      const values: Shown[] = [];
      for (const value of this.#locals.collect(prepared, await call(chunk, [], signal))) {
        values.push(await this.#show(value, signal));
      }
      if (values.length > 0) output.add({ kind: "values", values });
    });
  }

  /** Whether the project runs to its end under the other version, with the same random numbers. */
  async worksInOtherVersion(signal: AbortSignal): Promise<boolean> {
    if (this.#hasReadInput) return false;
    const project = { ...this.#project, version: otherVersion(this.#project.version) };
    const lua = await createState(project, this.#seed, { stdout() {}, stderr() {} });
    try {
      await loadEntry(lua, project, this.#entrySource()).run([], { ...exactly, signal });
      return true;
    } catch (error) {
      if (error instanceof LuaError) return false;
      throw error;
    } finally {
      lua.close();
    }
  }

  answer(text: string | null): void {
    if (this.#output) this.#output.wantsInput = false;
    this.#answer?.(text);
  }

  members(path: readonly string[]): Member[] {
    return membersAt(path, this.#lua.globals, this.#locals.values(), this.#strings);
  }

  #entrySource(): string {
    return withoutPreamble(decode(entryContent(this.#project)));
  }

  async #askForInput(): Promise<string | null> {
    if (!this.#output) return null;
    this.#hasReadInput = true;
    this.#output.wantsInput = true;
    void this.#output.flush();
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  async #show(value: unknown, signal: AbortSignal): Promise<Shown> {
    const shown = this.inspector.result(value);
    if (!isLuaTable(value) || !value.metatable?.rawGet("__tostring", exactly)) return shown;
    const [text] = await call(this.#tostring, [value], signal);
    return { ...shown, text: this.inspector.result(text).text };
  }

  async #perform(listener: Listener, task: (output: Output) => Promise<void>): Promise<Outcome> {
    const output = new Output(listener);
    this.#output = output;
    const start = performance.now();
    const ending = await task(output).then(
      () => "done" as const,
      (error: unknown) => report(error, output),
    );
    const milliseconds = performance.now() - start;
    this.answer(null);
    this.#output = undefined;
    await output.flush();
    return { ending, milliseconds, written: this.#writtenFiles() };
  }

  /** Lets the prompt `require` what was edited since the run. */
  #updateFiles(project: Project): void {
    for (const path of this.#project.files.keys()) {
      if (!project.files.has(path)) this.#lua.files.delete(path);
    }
    for (const [path, content] of project.files) {
      if (sameContent(this.#project.files.get(path), content)) continue;
      this.#lua.files.write(path, fileFor(path, content));
    }
    this.#project = project;
  }

  #writtenFiles(): Map<string, Content> {
    const written = new Map<string, Content>();
    for (const path of this.#lua.files.list()) {
      const original = this.#project.files.get(path);
      if (original !== undefined && fileFor(path, original) !== original) continue;
      const content = contentOf(this.#lua.files.read(path) as Uint8Array);
      if (!sameContent(original, content)) written.set(path, content);
    }
    return written;
  }
}

const call = (callee: LuaFunction, args: unknown[], signal: AbortSignal): Promise<unknown[]> =>
  callee.run(args, { ...exactly, signal, timeoutMs: Number.POSITIVE_INFINITY });

function report(error: unknown, output: Output): Outcome["ending"] {
  if (!(error instanceof LuaError)) throw error;
  if (error.kind === "aborted") return "stopped";
  if (error.kind === "exit") {
    output.add({ kind: "note", text: `Exited with status ${error.value}.` });
    return "done";
  }
  output.add({ kind: "error", text: error.message.slice(0, 100_000), frames: error.frames });
  return "failed";
}
