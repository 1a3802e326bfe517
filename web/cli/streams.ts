// The process's standard streams. Writes are synchronous, so that they keep their order with those
// of other programs and are complete at exit.

import { readSync, writeSync } from "node:fs";
import { constants } from "node:os";
import type { Source } from "../lib/types.ts";

const BLOCK = 1 << 16;

const held = Buffer.allocUnsafe(BLOCK);
let heldLength = 0;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** Another program may have left a shared descriptor non-blocking. */
function untilReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** A position of `null` is the descriptor's own. */
export function writeAll(descriptor: number, bytes: Uint8Array, position: number | null): void {
  for (let done = 0; done < bytes.length;) {
    const at = position === null ? null : position + done;
    done += untilReady(() => writeSync(descriptor, bytes, done, bytes.length - done, at));
  }
}

export function readSome(descriptor: number, length: number, position: number | null): Uint8Array {
  const buffer = Buffer.allocUnsafe(length);
  const count = untilReady(() => readSync(descriptor, buffer, 0, length, position));
  return buffer.subarray(0, count);
}

function writeStandard(descriptor: number, bytes: Uint8Array): void {
  try {
    writeAll(descriptor, bytes, null);
  } catch (error) {
    // Node ignores SIGPIPE, which is what ends `lua` when its reader has gone.
    if (codeOf(error) === "EPIPE") process.exit(128 + constants.signals.SIGPIPE);
  }
}

const toBytes = (data: Source) => (typeof data === "string" ? Buffer.from(data) : data);

export function flush(): void {
  const length = heldLength;
  heldLength = 0;
  writeStandard(1, held.subarray(0, length));
}

/** Held back until the event loop's next turn, which is at most some milliseconds away. */
export function writeOutput(data: Source): void {
  const bytes = toBytes(data);
  if (heldLength + bytes.length > BLOCK) flush();
  if (bytes.length > BLOCK) {
    writeStandard(1, bytes);
    return;
  }
  if (heldLength === 0) setImmediate(flush);
  held.set(bytes, heldLength);
  heldLength += bytes.length;
}

export function writeError(data: Source): void {
  flush();
  writeStandard(2, toBytes(data));
}

/** Blocks. Gives nothing at the end of the input. */
export function readInput(): Uint8Array | undefined {
  flush();
  try {
    const bytes = readSome(0, BLOCK, null);
    return bytes.length > 0 ? bytes : undefined;
  } catch {
    return undefined;
  }
}
