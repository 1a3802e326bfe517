import { createLua, type Lua, type LuaVersion } from "lunette";
import type { Compiled, PlacedName } from "./messages.ts";

const states: Partial<Record<LuaVersion, Promise<Lua>>> = {};

/** Runs nothing. */
export async function compile(source: string, version: LuaVersion): Promise<Compiled> {
  states[version] ??= createLua({ version, libs: [] });
  const lua = await states[version];
  const problem = lua.check(source);
  if (problem) return { problem };
  const rewritten = lua.rewriteEnv(source);
  const free = new Map(rewritten.names.map((name) => [name.span.start, name]));
  const bindings = new Map(
    rewritten.names.map(({ environment: it }) => [it.declaration?.start, it.binding]),
  );
  let shift = 0;
  const names = lua.names(source).map((name): PlacedName => {
    const { start, end } = name.span;
    const global = free.get(start);
    if (!global)
      return {
        ...name,
        declares: bindings.get(start),
        placed: { start: start + shift, end: end + shift },
      };
    shift = global.rewritten.end - end;
    return { ...name, placed: global.rewritten, instruction: global.instruction };
  });
  return { source, rewritten: rewritten.source, names, functions: lua.bytecode(source) };
}
