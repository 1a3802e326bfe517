import { type LuaOptions, type NativeLibrary, nativeLibrary } from "lunette";
import type { Content, Project } from "./project.ts";

/** A `.so` file that only lists `luaopen_` names stands in for a C library that has them. */
export function fileFor(path: string, content: Content): Content | NativeLibrary {
  if (!path.endsWith(".so") || typeof content !== "string") return content;
  const symbols = content.trim().split(/\s+/);
  if (!symbols.every((symbol) => /^luaopen_\w+$/.test(symbol))) return content;
  const openers = symbols.map((symbol) => [symbol, () => ({ opened_by: symbol })]);
  return nativeLibrary(Object.fromEntries(openers));
}

/** A state like the one in which `lua <entry>` would run. */
export const luaOptions = ({ files, entry, version, environ }: Project): LuaOptions => ({
  files: Object.fromEntries(Array.from(files, ([path, content]) => [path, fileFor(path, content)])),
  globals: { arg: new Map([[0, entry]]) },
  version,
  environ,
});
