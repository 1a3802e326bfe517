// Errors that cross between Lua and JS, in both directions.

import type { Bridge } from "./bridge.ts";
import type { Report } from "./decoder.ts";
import { LuaError } from "./error.ts";
import { anchorOf, isLuaHandle } from "./handles.ts";
import { Misuse } from "./host-values.ts";
import { isCopied } from "./kinds.ts";
import { MEMORY_MESSAGE } from "./protocol.ts";
import { isSource, messageOf, toText } from "./text.ts";
import type { Source } from "./types.ts";
import { Thrown } from "./wrappers.ts";

/** Where an error was raised, and what its `__tostring` gave. */
export interface Raised extends Report {
  text: Source | undefined;
}

/** The Lua values of errors that have come out, so that they go back in as themselves. */
const originals = new WeakMap<LuaError, { bridge: Bridge; value: unknown }>();

/** The Lua error value for a JS exception. */
export function errorValue(bridge: Bridge, thrown: unknown): unknown {
  if (thrown instanceof Misuse) return thrown.message;
  if (thrown instanceof LuaError) {
    const original = originals.get(thrown);
    if (original?.bridge === bridge) return original.value;
    if (thrown.kind === "memory") return MEMORY_MESSAGE;
  }
  if (typeof thrown === "string") return thrown.toWellFormed();
  if (typeof thrown === "symbol" || typeof thrown === "bigint") return String(thrown);
  if (Object(thrown) !== thrown || anchorOf(thrown as object)?.bridge === bridge) return thrown;
  return new Thrown(thrown as object);
}

function textOf(value: unknown, original: unknown, raised: Raised | undefined): string {
  if (raised?.text !== undefined) return toText(raised.text);
  // Lua 5.5 has replaced an error of nil with a string by now.
  if (isSource(original)) return raised ? "(error object is a nil value)" : toText(original);
  const type = typeOf(original);
  const message = type === "table" && (value as { message?: unknown }).message;
  return isSource(message) ? toText(message) : `(error object is a ${type} value)`;
}

function typeOf(value: unknown): string {
  if (value === undefined) return "nil";
  if (isLuaHandle(value)) return value.type;
  if (typeof value !== "object") return typeof value;
  return value && isCopied(value) ? "table" : "userdata";
}

/** A string may have gained a position on its way. */
function isFrom(thrown: unknown, original: unknown): boolean {
  if (typeof thrown !== "string" || typeof original !== "string") return thrown === original;
  return original === thrown || original.endsWith(`: ${thrown}`);
}

/**
 * The error for a run that has failed. `original` is its error value, not copied or unwrapped, and
 * `latest` is the last JS exception that entered the run.
 */
export function runError(
  bridge: Bridge,
  value: unknown,
  original: unknown,
  raised: Raised | undefined,
  latest: { thrown: unknown; value: unknown } | undefined,
): LuaError {
  const isMemory = original === MEMORY_MESSAGE;
  const place = { frames: raised?.frames, traceback: raised?.traceback, value };
  let error: LuaError;
  if (original instanceof Thrown) {
    const cause = original.error;
    const kind = cause instanceof LuaError && cause.kind !== "exit" ? cause.kind : "runtime";
    error = new LuaError(kind, messageOf(cause), { ...place, cause });
  } else {
    const isLatest = latest && !(latest.thrown instanceof Misuse) && isFrom(latest.value, original);
    const thrown = isLatest ? latest.thrown : undefined;
    // An error of this state that only passed through JS has no cause, but more calls to show.
    const inner = thrown instanceof LuaError && originals.has(thrown) ? thrown : undefined;
    const frames = inner && [...inner.frames, ...(place.frames ?? [])].slice(0, 200);
    const details = inner ? { ...place, frames } : isLatest ? { ...place, cause: thrown } : place;
    const text = isMemory ? MEMORY_MESSAGE : textOf(value, original, raised);
    error = new LuaError(isMemory ? "memory" : "runtime", text, details);
  }
  originals.set(error, { bridge, value: original });
  return error;
}
