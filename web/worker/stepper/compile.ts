// What the compiler makes of a file. Of a large one, the page gets only what is near the reader.

import type { Lua, LuaVersion, Span } from "lunette";
import { compilerFor } from "../compilers.ts";
import { withoutPreamble } from "../text.ts";
import type { Compiled, Listings, PlacedName } from "./messages.ts";

const touches = ({ start, end }: Span, near: Span): boolean =>
  end >= near.start && start <= near.end;

function env(lua: Lua, source: string, near: Span): Listings["env"] {
  const rewriting = lua.rewriteEnv(source);
  const free = new Map(rewriting.names.map((name) => [name.span.start, name]));
  const bindings = new Map(
    rewriting.names.map(({ environment: it }) => [it.declaration?.start, it.binding]),
  );
  const names: PlacedName[] = [];
  const uses = { before: 0, all: 0 };
  const placed = { ...near };
  let shift = 0;
  for (const name of lua.names(source)) {
    const { start, end } = name.span;
    const global = free.get(start);
    if (touches(name.span, near)) {
      names.push(
        global
          ? { ...name, placed: global.rewritten, instruction: global.instruction }
          : {
              ...name,
              placed: { start: start + shift, end: end + shift },
              declares: bindings.get(start),
            },
      );
    }
    if (global) shift = global.rewritten.end - end;
    if (end < near.start) placed.start = near.start + shift;
    if (start <= near.end) placed.end = near.end + shift;
    if (name.access === "declare") continue;
    uses.all++;
    if (end < near.start) uses.before++;
  }
  return { source, rewritten: rewriting.source, placed, names, uses };
}

function bytecode(lua: Lua, source: string, near: Span): Listings["bytecode"] {
  const rows: Listings["bytecode"]["rows"] = [];
  const omitted = { before: 0, after: 0 };
  for (const [number, { instructions, ...owner }] of lua.bytecode(source).entries()) {
    for (const [pc, instruction] of instructions.entries()) {
      if (touches(instruction.span, near)) rows.push({ ...instruction, owner, number, pc });
      else omitted[instruction.span.end < near.start ? "before" : "after"]++;
    }
  }
  return { rows, omitted };
}

/** Runs nothing. */
export async function compile(
  listing: keyof Listings,
  text: string,
  version: LuaVersion,
  near: Span,
): Promise<Compiled> {
  const [lua, source] = [await compilerFor(version), withoutPreamble(text)];
  const problem = lua.check(source);
  return problem ? { problem } : { env, bytecode }[listing](lua, source, near);
}
