import type { Frame } from "lunette";

/** A Lua value, described without running a metamethod. */
export interface Shown {
  type: string;
  text: string;
  /** For a table: what to ask the worker for, to open it. Equal tables have equal ids. */
  id?: number;
}

/** One thing that the console shows. */
export type Entry =
  | { kind: "stdout" | "stderr" | "typed" | "code" | "note"; text: string }
  | { kind: "values"; values: Shown[] }
  | { kind: "error"; text: string; frames: Frame[] };
