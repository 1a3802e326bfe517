// One state's connection to its half in WebAssembly.

import { Decoder } from "./decoder.ts";
import { Encoder, type Namer } from "./encoder.ts";
import { LuaError } from "./error.ts";
import type { Operation, State } from "./generated/lunette.js";
import { Handles } from "./handles.ts";
import { HostValues } from "./host-values.ts";
import { memoryError, timeoutError, Watch } from "./limits.ts";
import { Output } from "./output.ts";
import { MAX_KEPT, Refusal, Reply, ReplyFlag } from "./protocol.ts";
import type { Run } from "./run.ts";
import type { Runtime } from "./runtime.ts";
import { Services } from "./services.ts";
import { createState, memoryLimitOf } from "./settings.ts";
import { checkStack } from "./stack.ts";
import { toText } from "./text.ts";
import type { Limits, LuaOptions, NativeLibrary, Source } from "./types.ts";
import type { Exposures } from "./wrappers.ts";

/** Below this size, a loop copies faster than `set` does. */
const SHORT_MESSAGE = 64;

const nameValue = () => "a value";

export class Bridge {
  readonly runtime: Runtime;
  readonly options: LuaOptions;
  readonly keepsNulls: boolean;
  readonly memoryLimit: number;
  /** No message is larger than this, if its values fit in the state's memory. */
  readonly maxMessageSize: number;
  readonly hostValues = new HostValues();
  readonly handles: Handles = new Handles(this);
  readonly decoder: Decoder;
  readonly services: Services;
  readonly watch: Watch;
  readonly output: Output;
  readonly nativeLibraries: NativeLibrary[] = [];
  readonly waitingRuns = new Set<Run>();
  /** Those of the latest run that had any, which may have left finalizers behind. */
  latestLimits: Limits | undefined;
  /** The state may be put back in time, so neither side lets go of what the other has given it. */
  isRewindable = false;
  /** What was thrown through WebAssembly frames, and so closed the state. */
  crash: { cause: unknown } | undefined;

  #state: State | undefined;
  /** A getter that is being converted may use the state too, and then needs another. */
  #idleEncoder: Encoder | undefined;
  #encoding = 0;
  #input = 0;
  #inputSize = 0;

  constructor(runtime: Runtime, options: LuaOptions) {
    this.runtime = runtime;
    this.options = options;
    this.keepsNulls = options.nulls === "sentinel";
    this.memoryLimit = memoryLimitOf(options);
    this.maxMessageSize = Math.min(3 * this.memoryLimit, 2 ** 31 - 1);
    this.services = new Services(options);
    this.watch = new Watch(this.services);
    this.decoder = new Decoder(this, runtime);
    this.output = new Output(options, this.services.writes);
    if (options.shell) this.services.beforeCommand = () => this.output.deliver();
    this.#state = createState(runtime, this.services, options);
  }

  get isClosed(): boolean {
    return !this.#state;
  }

  get state(): State {
    checkStack();
    return this.checkedState;
  }

  /** For work whose start has checked the stack. */
  get checkedState(): State {
    if (!this.#state) {
      throw new Error(`this Lua state ${this.crash ? "has crashed" : "is closed"}`, this.crash);
    }
    if (this.services.isBusy) throw new Error("a file system or a clock cannot use its Lua state");
    return this.#state;
  }

  /** Gives no values at all if the operation takes a run. New functions keep `limits`. */
  operate(
    operation: Operation,
    operands: readonly unknown[],
    conversion = 0,
    namer: Namer = nameValue,
    limits?: Limits,
  ): unknown[] {
    checkStack();
    const kind = this.exchange(operands, namer, undefined, (state) =>
      state.operate(operation, conversion),
    );
    const results = kind === Reply.values ? this.decoder.values(false, limits) : [];
    this.forgetUnused();
    return results;
  }

  /**
   * Writes `values` to the input, makes the call and opens its reply, whose kind it gives. A refusal
   * is thrown, unless it only asks for a run.
   */
  exchange(
    values: readonly unknown[],
    namer: Namer,
    exposures: Exposures | undefined,
    call: (state: State) => number,
  ): number {
    const encoder = this.#idleEncoder ?? new Encoder(this);
    this.#idleEncoder = undefined;
    this.#encoding++;
    this.decoder.kind = Reply.values;
    try {
      encoder.encode(values, namer, exposures);
      this.#send(encoder);
      const kind = this.enter(call);
      const error = kind === Reply.refused ? this.readRefusal(encoder, values) : undefined;
      if (error) throw error;
      return kind;
    } finally {
      // Any of these may have failed to reach Lua.
      if (encoder.added && !this.services.isBusy) {
        for (const number of encoder.added) this.#state?.doubt(number);
      }
      this.#encoding--;
      encoder.reset();
      this.#idleEncoder = encoder;
    }
  }

  /** Makes the call and opens its reply, whose kind it gives. */
  enter(call: (state: State) => number): number {
    const state = this.checkedState;
    try {
      return this.decoder.open(call(state));
    } catch (cause) {
      // The other side has stopped half way, and cannot even be freed.
      this.crash = { cause };
      this.#abandon();
      throw cause;
    }
  }

  readRefusal(encoder?: Encoder, operands: readonly unknown[] = []): Error | undefined {
    const { decoder } = this;
    const [code, detail, [value]] = [decoder.byte(), decoder.u32(), decoder.values()];
    switch (code) {
      case Refusal.needsRun:
        return undefined;
      case Refusal.memory:
        return memoryError();
      case Refusal.key:
        return encoder?.keyError(detail);
      case Refusal.overdue:
        return timeoutError();
      case Refusal.tooLarge:
        this.handles.releaseUnseen();
        return new LuaError("conversion", "cannot convert a value larger than the memory limit");
      case Refusal.notAChunk:
        return new TypeError("only a chunk, as load gives it, can run with an env");
      default: {
        const message = toText(value as Source);
        const frames = detail > 0 ? [{ file: String(operands[1]).slice(1), line: detail }] : [];
        const incomplete = code === Refusal.incomplete;
        return new LuaError("syntax", message, { value, frames, incomplete });
      }
    }
  }

  /** Drops the host values that Lua has. Call it once a reply has been read. */
  forgetUnused(): void {
    if (!(this.decoder.flags & ReplyFlag.hasUnused)) return;
    // A message that is still being written may name one of them.
    if (this.#encoding > 0 || this.isRewindable) return;
    const state = this.checkedState;
    for (let number = state.takeUnused(); number !== undefined; number = state.takeUnused()) {
      this.hostValues.remove(number);
    }
  }

  /** The memory has been put back to when `draws` random seeds had been given. */
  rewind(draws: number): void {
    this.#inputSize = 0;
    this.services.draws = draws;
  }

  free(): void {
    this.#state?.free();
    this.#abandon();
  }

  #abandon(): void {
    this.#state = undefined;
    this.hostValues.clear();
    for (const run of this.waitingRuns) run.wake();
  }

  #send({ bytes, view, length }: Encoder): void {
    // First of all, because a closed state's input may be another's memory by now.
    const state = this.checkedState;
    if (length + 4 > this.#inputSize) {
      const size = length > MAX_KEPT / 2 ? length + 4 : Math.max(2 * length, 256);
      this.#input = state.input(size);
      // The other side drops a large buffer as soon as it has read it.
      this.#inputSize = this.#input && size <= MAX_KEPT ? size : 0;
      if (!this.#input) throw this.services.wasOverdue ? timeoutError() : memoryError();
    }
    const { runtime } = this;
    runtime.refresh();
    if (length > SHORT_MESSAGE) {
      this.watch.copy(bytes.subarray(0, length), runtime.bytes, this.#input);
      return;
    }
    const [target, input] = [runtime.view, this.#input];
    for (let offset = 0; offset < length; offset += 4) {
      target.setInt32(input + offset, view.getInt32(offset, true), true);
    }
  }
}
