import type { Frame, LuaErrorKind } from "./types.ts";

export interface LuaErrorDetails {
  value?: unknown;
  cause?: unknown;
  frames?: Frame[];
  traceback?: string;
  incomplete?: boolean;
}

/** Whatever ended a run, or kept it from starting. */
export class LuaError extends Error {
  override readonly name = "LuaError";
  readonly kind: LuaErrorKind;
  /** The Lua error value; the status for "exit". */
  readonly value: unknown;
  /** The calls in progress, innermost first: at most 200. */
  readonly frames: Frame[];
  /** From "stack traceback:" on, as Lua prints it. Empty if nothing was running. */
  readonly traceback: string;
  /** More input could complete the chunk. */
  readonly incomplete: boolean;

  constructor(kind: LuaErrorKind, message: string, details: LuaErrorDetails = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.kind = kind;
    this.value = "value" in details ? details.value : message;
    this.frames = details.frames ?? [];
    this.traceback = details.traceback ?? "";
    this.incomplete = details.incomplete ?? false;
  }
}
