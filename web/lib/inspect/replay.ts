// A traced run that can be put back to an earlier moment.
//
// It has a WebAssembly instance to itself, so a copy of that memory is the whole of its state, but
// for how much it has taken from outside. That is logged, and given again on replay.

import type { Bridge } from "../bridge.ts";
import { LuaState } from "../lua.ts";
import { Reply } from "../protocol.ts";
import type { Run } from "../run.ts";
import type { Runtime } from "../runtime.ts";
import type { LuaOptions, RunOptions, Source } from "../types.ts";
import { type Checkpoint, Checkpoints } from "./checkpoints.ts";
import { learnLibrary } from "./state.ts";
import { type Slice, traceSlice } from "./trace.ts";

export interface RecordOptions
  extends Pick<
      LuaOptions,
      | "version"
      | "files"
      | "cwd"
      | "environ"
      | "libs"
      | "modules"
      | "globals"
      | "seed"
      | "clock"
      | "wasm"
    >,
    Pick<RunOptions, "name" | "args" | "env"> {
  limits?: { memoryBytes?: number };
}

interface Place {
  /** Has half a tick more in the middle of a long library call. */
  ticks: number;
  steps: number;
  inputs: number;
  readings: number;
  draws: number;
}

/** The most ticks between two chances to save a checkpoint. */
const STRIDE = 8192;
/** Replay takes about this long, or longer if saving is slow. */
const CHECKPOINT_MS = 3;
const NEVER = new Promise<never>(() => {});

export class Replay {
  readonly bridge: Bridge;
  readonly run: Run;
  /** What standard input has given. Reading past it waits. */
  readonly inputs: (string | null)[] = [];
  /** Goes up whenever the run moves. */
  moves = 0;

  readonly #readings: number[] = [];
  readonly #checkpoints: Checkpoints<Place>;
  #place: Place = { ticks: 0, steps: 0, inputs: 0, readings: 0, draws: 0 };
  /** The run has ended or is waiting, so only a checkpoint leads on from here. */
  #isOver = false;
  #sinceCheckpointMs = 0;
  #savingMs = 0;

  constructor(runtime: Runtime, source: Source, options: RecordOptions) {
    const { clock = {}, name, args, env } = options;
    const start = performance.now();
    const logged = (read: () => number) => () => {
      this.#readings[this.#place.readings] ??= read();
      return this.#readings[this.#place.readings++] as number;
    };
    learnLibrary(runtime);
    const lua = new LuaState(runtime, {
      ...options,
      jit: false,
      seed: options.seed ?? Math.floor(Math.random() * 2 ** 32),
      limits: { memoryBytes: options.limits?.memoryBytes },
      clock: {
        utcOffset: clock.utcOffset?.bind(clock),
        now: logged(() => clock.now?.() ?? Date.now()),
        elapsed: logged(() => clock.elapsed?.() ?? (performance.now() - start) / 1000),
      },
      stdin: () =>
        this.#place.inputs < this.inputs.length ? this.inputs[this.#place.inputs++] : NEVER,
      stdout() {},
      stderr() {},
    });
    this.bridge = LuaState.bridgeOf(lua);
    this.bridge.isRewindable = true;
    this.run = lua.start(source, { name, args, env, tables: "handle" });
    this.#checkpoints = new Checkpoints(runtime, this.#lastingMemory().start);
    this.#save();
  }

  /**
   * Runs to a tick, or to the end, with the steps from `from` up to `to` in full. It starts from a
   * checkpoint if that is quicker, or if it has to. It stops early if `take` gives false.
   */
  runTo(tick: number, from: number, to: number, take: (slice: Slice) => boolean): void {
    const isBefore = ({ ticks, steps }: Place) => ticks <= tick && (from === to || steps <= from);
    const checkpoint = this.#checkpoints.latest(isBefore);
    if (this.#isOver || !isBefore(this.#place) || checkpoint.place.ticks > this.#place.ticks) {
      this.#restore(checkpoint);
    }
    for (let goesOn = true; goesOn && this.#place.ticks < tick;) {
      const start = performance.now();
      this.moves++;
      const stop = Math.min(tick, Math.floor(this.#place.ticks) + STRIDE);
      this.bridge.state.pace(this.run.number, stop, from, to);
      const slice = traceSlice(this.bridge, this.run);
      this.#isOver = !!(slice.outcome || slice.failure);
      goesOn = take(slice) && !this.#isOver;
      const { reply } = this.run;
      this.#place.ticks = slice.ticks + (reply === Reply.observed ? 0 : 0.5);
      this.#place.steps = slice.steps;
      this.#sinceCheckpointMs += performance.now() - start;
      // After any other reply, an answer is waiting outside the memory.
      const isSelfContained = reply === Reply.observed || reply === Reply.outOfFuel;
      if (isSelfContained && !this.#isOver) this.#saveIfDue(tick);
    }
  }

  /** The slower saving is, the rarer; but Back needs a checkpoint not far before the target. */
  #saveIfDue(target: number): void {
    const { ticks } = this.#place;
    const gap = ticks - this.#checkpoints.latest((place) => place.ticks <= ticks).place.ticks;
    const isApproaching = Math.floor((target - ticks) / STRIDE) === 2;
    const patience = Math.max(
      gap >= 2 * STRIDE ? CHECKPOINT_MS : 10 * CHECKPOINT_MS,
      isApproaching ? 0 : 4 * this.#savingMs,
    );
    if (this.#sinceCheckpointMs > patience) this.#save();
  }

  #lastingMemory(): { start: number; end: number } {
    const [start = 0, end = 0] = this.bridge.state.lastingMemory();
    return { start, end };
  }

  #save(): void {
    const began = performance.now();
    const { end } = this.#lastingMemory();
    this.#checkpoints.save({ ...this.#place, draws: this.bridge.services.draws }, end);
    this.#savingMs = performance.now() - began;
    this.#sinceCheckpointMs = 0;
  }

  #restore(checkpoint: Checkpoint<Place>): void {
    this.#checkpoints.restore(checkpoint);
    this.#place = { ...checkpoint.place };
    this.bridge.rewind(checkpoint.place.draws);
    this.run.rewind();
    this.#isOver = false;
    this.#sinceCheckpointMs = 0;
    this.moves++;
  }
}
