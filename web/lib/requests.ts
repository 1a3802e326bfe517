// Answers what the standard library asks of the host.

import type { Bridge } from "./bridge.ts";
import { Request } from "./protocol.ts";
import { isSource } from "./text.ts";
import type { Async } from "./types.ts";

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return (
    typeof value === "object" && typeof (value as Promise<unknown> | null)?.then === "function"
  );
}

function whenReady(value: unknown, next: (value: unknown) => unknown): unknown {
  return isThenable(value) ? Promise.resolve(value).then(next) : next(value);
}

function sourceOrNothing(option: string, value: unknown): unknown {
  if (value === null || value === undefined || isSource(value)) return value ?? undefined;
  throw new TypeError(`${option} must give a string, a Uint8Array or nothing`);
}

export function serve(bridge: Bridge, request: number, values: unknown[]): Async<unknown> {
  const { options } = bridge;
  const [first, second] = values;
  if (request === Request.stdin) {
    bridge.output.endLines();
    return whenReady(options.stdin?.(), (value) => sourceOrNothing("stdin", value));
  }
  if (request === Request.resolve) {
    const source = typeof first === "string" ? options.resolve?.(first) : undefined;
    return whenReady(source, (value) => sourceOrNothing("resolve", value));
  }
  const symbols = bridge.nativeLibraries[first as number]?.symbols ?? {};
  return typeof second === "string" && Object.hasOwn(symbols, second) ? symbols[second] : undefined;
}
