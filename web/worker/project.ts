import type { LuaVersion } from "lunette";

/** A file is a string when its bytes are UTF-8, and the bytes themselves otherwise. */
export type Content = string | Uint8Array;

/** All that a run depends on. It is never changed in place, so identity shows what changed. */
export interface Project {
  readonly files: ReadonlyMap<string, Content>;
  /** Folders that must exist even with no file in them. */
  readonly folders: readonly string[];
  readonly entry: string;
  readonly version: LuaVersion;
  readonly environ: Readonly<Record<string, string>>;
}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function contentOf(bytes: Uint8Array): Content {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return bytes;
  }
}

export const bytesOf = (content: Content): Uint8Array =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

export const otherVersion = (version: LuaVersion): LuaVersion =>
  version === "5.5" ? "5.4" : "5.5";
