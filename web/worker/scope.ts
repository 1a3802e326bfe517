import type { Lua } from "lunette";

export interface Local {
  name: string;
  /** A function in the source uses it. */
  captured: boolean;
  readOnly: boolean;
}

/**
 * The locals that are visible at the end of `source`, which may be unfinished. The compiler
 * decides: it is shown one more use of each name that the source declares.
 */
export function localsAtEnd(lua: Lua, source: string): Local[] {
  const before = lua.names(source);
  const declared = new Set(before.filter((use) => use.access === "declare").map((use) => use.name));
  if (declared.size === 0) return [];
  const captured = new Set(
    before.filter((use) => use.scope === "upvalue").map((use) => use.declaration?.start),
  );
  const allowGlobals = lua.version === "5.5" ? "global *" : "";
  const probe = `(function() ${allowGlobals} return {${[...declared].join(",")}} end)`;
  return lua.names(source + probe).flatMap(({ name, span, scope, declaration }) => {
    if (span.start < source.length || !declaration) return [];
    if (scope !== "upvalue" && scope !== "constant") return [];
    const after = source.slice(declaration.end, declaration.end + 40);
    const readOnly = scope === "constant" || /^\s*</.test(after);
    return [{ name, captured: captured.has(declaration.start), readOnly }];
  });
}
