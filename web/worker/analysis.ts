import type { LuaVersion } from "lunette";
import { compilerFor } from "./compilers.ts";
import { otherVersion } from "./project.ts";
import { localsAtEnd } from "./scope.ts";
import { withoutPreamble } from "./text.ts";

export interface Problem {
  message: string;
  line: number;
  from: number;
  to: number;
  /** The version that has no quarrel with this source, if there is one. */
  worksIn?: LuaVersion;
}

export interface NameUse {
  from: number;
  to: number;
  kind: "local" | "upvalue" | "global";
  /** Where the name was declared. */
  declaredAt?: number;
}

const kinds = {
  local: "local",
  constant: "local",
  upvalue: "upvalue",
  global: "global",
  free: "global",
} as const;

/** What the editor asks about the text that it holds. */
export const analysis = {
  async check(text: string, version: LuaVersion): Promise<Problem | undefined> {
    const source = withoutPreamble(text);
    const problem = (await compilerFor(version)).check(source);
    if (!problem) return undefined;
    const other = otherVersion(version);
    return {
      message: problem.message,
      line: problem.line,
      from: problem.span.start,
      to: problem.span.end,
      worksIn: (await compilerFor(other)).check(source) ? undefined : other,
    };
  },

  /** The names between two offsets, as far as the first error. */
  async names(
    text: string,
    version: LuaVersion,
    from: number,
    to: number,
  ): Promise<{ uses: NameUse[]; broken: boolean }> {
    const [lua, source] = [await compilerFor(version), withoutPreamble(text)];
    const uses = lua
      .names(source)
      .filter(({ span }) => span.end >= from && span.start <= to)
      .map(({ span, scope, declaration }) => ({
        from: span.start,
        to: span.end,
        kind: kinds[scope],
        declaredAt: declaration?.start,
      }));
    return { uses, broken: lua.check(source) !== undefined };
  },

  async localsAfter(text: string, version: LuaVersion): Promise<string[]> {
    return localsAtEnd(await compilerFor(version), withoutPreamble(text)).map(({ name }) => name);
  },

  /** Whether the prompt should wait for another line. */
  async isUnfinished(line: string, version: LuaVersion): Promise<boolean> {
    const lua = await compilerFor(version);
    const problems = [lua.check(`return ${line}`), lua.check(line)];
    return problems.every(Boolean) && problems.some((problem) => problem?.incomplete);
  },
};
