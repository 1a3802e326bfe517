import type { Lua, LuaFunction, LuaTable } from "lunette";
import { type Local, localsAtEnd } from "./scope.ts";
import { exactly } from "./values.ts";

/** Starts the results of a chunk that ran to the `return` that `prepare` added. */
const MARK = "lunette: locals follow";

export interface Prepared {
  source: string;
  locals: Local[];
}

/**
 * Carries top-level locals from one chunk to the next. Each is held as the only upvalue of a
 * function, and joined to the chunks that name it, so they and older closures share one variable.
 */
export class KeptLocals {
  readonly #lua: Lua;
  readonly #kept = new Map<string, { holder: LuaFunction; readOnly: boolean }>();
  readonly #getUpvalue: LuaFunction<string | undefined>;
  readonly #joinUpvalue: LuaFunction;

  constructor(lua: Lua) {
    const debug = lua.globals.get<LuaTable>("debug", exactly);
    this.#lua = lua;
    this.#getUpvalue = debug.get("getupvalue");
    this.#joinUpvalue = debug.get("upvaluejoin");
  }

  *values(): Iterable<[name: string, value: unknown]> {
    for (const [name, { holder }] of this.#kept) yield [name, holder.runSync([], exactly)[0]];
  }

  /** Makes a chunk return its locals, unless it ends in a `return` of its own. */
  prepare(source: string): Prepared {
    // On the last line if it has no comment, so that a line hook sees no new line.
    const code = source.trimEnd();
    const open = code + (code.slice(code.lastIndexOf("\n") + 1).includes("--") ? "\n;" : ";");
    const locals = localsAtEnd(this.#lua, open);
    // Capturing a variable slows the loops that use it, so the others are copied.
    const holders = locals.map(({ name, captured }) => {
      const holder = `function() return ${name} end`;
      return captured ? holder : `(function(${name}) return ${holder} end)(${name})`;
    });
    const extended = `${open}return "${MARK}", {${holders.join(",")}}`;
    const usable = locals.length > 0 && !this.#lua.check(extended);
    return usable ? { source: extended, locals } : { source, locals: [] };
  }

  /** Keeps the locals among a prepared chunk's results. Gives the chunk's own results. */
  collect({ locals }: Prepared, results: unknown[]): unknown[] {
    if (locals.length === 0 || results[0] !== MARK) return results;
    for (const [index, { name, readOnly }] of locals.entries()) {
      this.#kept.set(name, { holder: (results[1] as LuaTable).rawGet(index + 1), readOnly });
    }
    return [];
  }

  /** Compiles `source` where it sees the kept locals. */
  load(source: string, name: string): LuaFunction {
    const words = new Set(["_ENV", ...(source.match(/\w+/g) ?? [])]);
    const declarations = [...this.#kept]
      .filter(([local]) => words.has(local))
      .map(([local, { readOnly }]) => `local ${local}${readOnly ? " <const>" : ""} = ...;`);
    const wrapper = `${declarations.join("")}return function(...) ${source}\nend`;
    const chunk: LuaFunction = this.#lua.load(wrapper, { name })();
    for (let index = 1; ; index++) {
      const upvalue = this.#getUpvalue(chunk, index);
      if (upvalue === undefined) return chunk;
      const kept = this.#kept.get(upvalue);
      if (kept) this.#joinUpvalue(chunk, index, kept.holder, 1);
    }
  }
}
