import type { Frame, LuaVersion } from "lunette";
import type { Content } from "./project.ts";

/** A Lua value, as the console shows it. */
export interface Shown {
  type: string;
  text: string;
  /** For a table: what to ask the worker for, to open it. A table always has the same id. */
  id?: number;
}

/** Some of a table's own fields. */
export interface TablePage {
  fields: { key: string; value: Shown }[];
  hasMore: boolean;
  metatable?: Shown;
}

/** One thing that the console shows. */
export type Entry =
  | { kind: "stdout" | "stderr" | "typed" | "code" | "note"; text: string }
  | { kind: "values"; values: Shown[] }
  | { kind: "error"; text: string; frames: Frame[] }
  | { kind: "worksIn"; version: LuaVersion };

/** What the worker tells the page during a run. */
export interface Progress {
  entries: Entry[];
  /** Output before these entries was dropped. */
  overflowed: boolean;
  wantsInput: boolean;
}

export interface Outcome {
  ending: "done" | "failed" | "stopped";
  milliseconds: number;
  /** The files that now differ from the project's. */
  written: Map<string, Content>;
}

/** The console keeps the end of the output: this many blocks of at most this many characters. */
export const KEPT_BLOCKS = 300;
export const BLOCK_SIZE = 4000;
