// What one run may still use. A run that JS starts on behalf of another is held to both.

import { LuaError } from "./error.ts";
import { MEMORY_MESSAGE } from "./protocol.ts";
import type { Services } from "./services.ts";
import { now } from "./turns.ts";
import type { CallOptions, Limits, LuaErrorKind } from "./types.ts";

export function checkLimit(name: string, value: number | undefined): number {
  if (value === undefined) return Infinity;
  if (typeof value === "number" && value >= 0) return value;
  throw new RangeError(`${name} is a number, at least 0`);
}

interface Meter {
  left: number;
  outer: Meter | undefined;
}

export interface Breach {
  kind: LuaErrorKind;
  message: string;
  details?: { cause: unknown };
}

export const TIMEOUT: Breach = { kind: "timeout", message: "time limit exceeded" };

export const timeoutError = () => new LuaError(TIMEOUT.kind, TIMEOUT.message);
export const memoryError = () => new LuaError("memory", MEMORY_MESSAGE);

const VALUES_PER_LOOK = 4096;
/** A longer string is copied in pieces of this length. */
export const PIECE = 1 << 21;

/** Looks at the clock now and then, since copying values cannot pause. */
export class Watch {
  readonly #services: Services;
  #untilLook = VALUES_PER_LOOK;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Call it for each value, with the size of a string. */
  tick(bytes = 0): void {
    this.#untilLook -= 1 + (bytes >>> 6);
    if (this.#untilLook > 0) return;
    this.#untilLook = VALUES_PER_LOOK;
    if (this.#services.timeLeft() <= 0) throw timeoutError();
  }

  /** As `target.set(source, offset)`. */
  copy<T extends Uint8Array>(source: Uint8Array, target: T, offset = 0): T {
    for (let start = 0; start < source.length; start += PIECE) {
      const piece = source.length > PIECE ? source.subarray(start, start + PIECE) : source;
      this.tick(piece.length);
      target.set(piece, offset + start);
    }
    return target;
  }
}

const SLOWEST_FUEL_PER_MS = 10_000;
const SAFE_SLICE = 20 * SLOWEST_FUEL_PER_MS;
const MAX_TIMER_MS = 2 ** 31 - 1;
const NO_SIGNALS: readonly AbortSignal[] = [];

export class Allowance {
  /** As `performance.now` counts. Reading the clock takes time, so with no deadline this is 0. */
  readonly start: number;
  readonly deadline: number;
  readonly signals: readonly AbortSignal[];
  /** What was asked for this run, or for the one that it serves, if that is not the default. */
  readonly asked: Limits | undefined;
  readonly #meter: Meter | undefined;

  static readonly #NONE = new Allowance(undefined, undefined);

  /** Most calls have no limits, and are too short to pay for saying so. */
  static of(defaults?: Limits, options?: CallOptions, outer?: Allowance): Allowance {
    if (defaults || options || outer) return new Allowance(defaults, options, outer);
    return Allowance.#NONE;
  }

  private constructor(
    defaults: Limits | undefined,
    options: CallOptions | undefined,
    outer?: Allowance,
  ) {
    const timeoutMs = checkLimit("timeoutMs", options?.timeoutMs ?? defaults?.timeoutMs);
    const instructions = checkLimit(
      "instructions",
      options?.instructions ?? defaults?.instructions,
    );
    const isAsked = options?.timeoutMs !== undefined || options?.instructions !== undefined;
    this.asked = isAsked ? { timeoutMs, instructions } : outer?.asked;
    const outerDeadline = outer ? outer.deadline : Infinity;
    this.start = timeoutMs < Infinity || outerDeadline < Infinity ? now() : 0;
    this.deadline = Math.min(this.start + timeoutMs, outerDeadline);
    const signals = outer?.signals ?? NO_SIGNALS;
    const signal = options?.signal;
    this.signals = signal && !signals.includes(signal) ? [...signals, signal] : signals;
    const meter = outer ? outer.#meter : undefined;
    const isTighter = instructions < (meter?.left ?? Infinity);
    this.#meter = isTighter ? { left: instructions, outer: meter } : meter;
  }

  /** The most that a slice may take, so that even the dearest work ends close to a limit. */
  fuelAt(time: number): number {
    if (this === Allowance.#NONE) return Infinity;
    const untilDeadline = SAFE_SLICE + (this.deadline - time) * SLOWEST_FUEL_PER_MS;
    const inTime = this.signals.length > 0 ? SAFE_SLICE : untilDeadline;
    return Math.min(inTime, this.#meter?.left ?? Infinity);
  }

  spend(instructions: number): void {
    for (let meter = this.#meter; meter; meter = meter.outer) meter.left -= instructions;
  }

  /** Calls `alarm` when the time is up or a signal aborts. Gives the way to stop watching. */
  watch(alarm: () => void): () => void {
    let timer: ReturnType<typeof setTimeout> | undefined;
    // A timer may fire a little early, and cannot be set for more than some weeks.
    const wait = () => {
      const left = this.deadline - now();
      if (left > 0) timer = setTimeout(wait, Math.min(Math.ceil(left), MAX_TIMER_MS));
      else alarm();
    };
    if (this.deadline < Infinity) wait();
    for (const signal of this.signals) signal.addEventListener("abort", alarm);
    return () => {
      clearTimeout(timer);
      for (const signal of this.signals) signal.removeEventListener("abort", alarm);
    };
  }

  /** The limit that has been passed, if any has. */
  breach(time: number): Breach | undefined {
    for (let index = 0; index < this.signals.length; index++) {
      const signal = this.signals[index] as AbortSignal;
      if (signal.aborted) {
        return {
          kind: "aborted",
          message: "the run was aborted",
          details: { cause: signal.reason },
        };
      }
    }
    if (time >= this.deadline) return TIMEOUT;
    for (let meter = this.#meter; meter; meter = meter.outer) {
      if (meter.left < 0) return { kind: "instructions", message: "instruction limit exceeded" };
    }
    return undefined;
  }
}
