import type { EditorState } from "@codemirror/state";
import type { Project } from "../../worker/project.ts";

/** The names under which `require` finds the project's files, each with its file. */
export function moduleFiles({ files, environ, version }: Project): Map<string, string> {
  const path = environ[`LUA_PATH_${version.replace(".", "_")}`] ?? environ.LUA_PATH ?? ";;";
  const modules = new Map<string, string>();
  for (const template of path.replace(";;", ";?.lua;?/init.lua;").split(";")) {
    const [before = "", after, ...more] = template.replace(/^\.?\//, "").split("?");
    if (after === undefined || more.length > 0) continue;
    for (const file of files.keys()) {
      if (!file.startsWith(before) || !file.endsWith(after)) continue;
      const stem = file.slice(before.length, file.length - after.length);
      const name = stem.replaceAll("/", ".");
      if (stem && !stem.includes(".") && !modules.has(name)) modules.set(name, file);
    }
  }
  return modules;
}

/** The name of the module, if the position is in the string that `require` is given. */
export function moduleAt(state: EditorState, position: number): string | undefined {
  const before = state.sliceDoc(Math.max(0, position - 200), position);
  const start = /\brequire\s*\(?\s*["']([\w.-]*)$/.exec(before)?.[1];
  if (start === undefined) return undefined;
  return start + /^[\w.-]*/.exec(state.sliceDoc(position, position + 200))?.[0];
}
