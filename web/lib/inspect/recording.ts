// Keeps a few numbers for every step of a run, and replays it for the rest.

import { DISPOSE } from "../dispose.ts";
import { LuaError } from "../error.ts";
import { privateRuntime } from "../runtime.ts";
import { isFileSystem } from "../services.ts";
import type { Source } from "../types.ts";
import { type RecordOptions, Replay } from "./replay.ts";
import { stateOf } from "./state.ts";
import { OUTLINE_SIZE, outlineAt, Sources, TICK } from "./steps.ts";
import type { Slice } from "./trace.ts";
import type { Chunk, Outline, Recording, State, Step, Written } from "./types.ts";

const MAX_STEPS = 5_000_000;
const MAX_TICKS = 2 ** 31;
const MAX_OUTPUT = 32 << 20;
/** What a write or a chunk costs besides its text. */
const OVERHEAD = 64;
const BLOCK = 1 << 14;
/** Steps are replayed in runs of this many, and this many runs are kept. */
const WINDOW = 64;
const MAX_WINDOWS = 64;

class Steps implements Recording {
  length = 0;
  status: Recording["status"] = "running";
  error: LuaError | undefined;
  readonly output: Written[] = [];

  #replay: Replay | undefined;
  readonly #sources = new Sources();
  readonly #blocks: Uint32Array[] = [];
  readonly #windows = new Map<number, Step[]>();
  #ticks = 0;
  #textSize = 0;

  constructor(replay: Replay) {
    this.#replay = replay;
  }

  get chunks(): readonly Chunk[] {
    return this.#sources.chunks;
  }

  extend(length: number, budgetMs = Number.POSITIVE_INFINITY): void {
    const deadline = performance.now() + budgetMs;
    const wantsMore = () => this.status === "running" && this.length < length;
    if (!wantsMore()) return;
    this.#open.runTo(MAX_TICKS, 0, 0, (slice) => {
      const isKnown = slice.ticks < this.#ticks;
      this.#take(slice);
      return wantsMore() && (isKnown || performance.now() < deadline);
    });
  }

  provideInput(text: string | null): void {
    if (this.status !== "waiting") throw new Error("the recording is not waiting for input");
    this.#open.inputs.push(text);
    this.status = "running";
  }

  outline(index: number): Outline {
    return outlineAt(this.#blockOf(index), index % BLOCK, index);
  }

  find(from: number, direction: 1 | -1, test: (outline: Outline) => boolean): Outline | undefined {
    const first = direction > 0 ? Math.max(from, 0) : Math.min(from, this.length - 1);
    for (let index = first; index >= 0 && index < this.length; index += direction) {
      const outline = this.outline(index);
      if (test(outline)) return outline;
    }
    return undefined;
  }

  step(index: number): Step {
    this.#blockOf(index);
    const from = index - (index % WINDOW);
    let window = this.#windows.get(from);
    if (!window?.[index - from]) window = this.#replayWindow(from);
    this.#keepWindow(from, window);
    return window[index - from] as Step;
  }

  state(index: number): State {
    const replay = this.#open;
    // What follows the last tick, such as a last error, goes with the state before it.
    const tick = Math.max(1, Math.min(this.#tickOf(index), this.#ticks));
    // The next Back would need a replay of its own for these steps, and this one passes them.
    const earlier = index - WINDOW;
    if (earlier >= 0 && earlier % WINDOW === 0 && !this.#windows.has(earlier)) {
      this.#keepWindow(earlier, this.#replayWindow(earlier, tick));
    } else {
      replay.runTo(tick, 0, 0, () => true);
    }
    const { moves } = replay;
    return stateOf(() => {
      if (this.#open.moves !== moves) throw new Error("the recording has moved to another step");
      return replay.bridge;
    }, replay.run.number);
  }

  /** No finalizer runs: the instance is simply dropped. */
  close(): void {
    this.#replay = undefined;
  }

  [DISPOSE](): void {
    this.close();
  }

  get #open(): Replay {
    if (!this.#replay) throw new Error("this recording is closed");
    return this.#replay;
  }

  #blockOf(index: number): Uint32Array {
    if (!(Number.isInteger(index) && index >= 0 && index < this.length)) {
      throw new RangeError(`there is no step ${index} among the ${this.length} that are known`);
    }
    return this.#blocks[Math.floor(index / BLOCK)] as Uint32Array;
  }

  #tickOf(index: number): number {
    return this.#blockOf(index)[(index % BLOCK) * OUTLINE_SIZE + TICK] as number;
  }

  #keepWindow(from: number, window: Step[]): void {
    this.#windows.delete(from);
    this.#windows.set(from, window);
    const [oldest = 0] = this.#windows.keys();
    if (this.#windows.size > MAX_WINDOWS) this.#windows.delete(oldest);
  }

  /** Stops once it has the steps, unless it is given a tick to stop at. */
  #replayWindow(from: number, tick?: number): Step[] {
    const to = Math.min(from + WINDOW, this.length);
    const details: object[] = [];
    this.#open.runTo(tick ?? this.#tickOf(to - 1) + 1, from, to, (slice) => {
      this.#take(slice);
      details.push(...slice.details);
      return tick !== undefined || details.length < to - from;
    });
    return details.map((detail, place) => this.#sources.step(this.outline(from + place), detail));
  }

  /** Adds what is new in a slice, which may be a replay in whole or in part. */
  #take({ outlines, steps, ticks, chunks, output, outcome, failure }: Slice): void {
    if (this.status !== "running") return;
    const known = this.length;
    const fresh = output.filter(({ step }) => step >= known);
    for (const { text } of fresh) this.#textSize += text.length + OVERHEAD;
    for (const { id, source } of chunks) {
      if (id >= this.chunks.length) this.#textSize += source.length + OVERHEAD;
    }
    this.output.push(...fresh);
    this.#sources.add(chunks);
    const first = steps - outlines.length / OUTLINE_SIZE;
    while (this.length < steps) {
      const place = this.length % BLOCK;
      if (place === 0) this.#blocks.push(new Uint32Array(BLOCK * OUTLINE_SIZE));
      const count = Math.min(BLOCK - place, steps - this.length);
      const start = (this.length - first) * OUTLINE_SIZE;
      this.#blocks
        .at(-1)
        ?.set(outlines.subarray(start, start + count * OUTLINE_SIZE), place * OUTLINE_SIZE);
      this.length += count;
    }
    this.#ticks = Math.max(this.#ticks, ticks);
    if (failure) {
      if (!(failure.error instanceof LuaError)) throw failure.error;
      const isClean = failure.error.kind === "exit" && failure.error.value === 0;
      this.error = isClean ? undefined : failure.error;
      this.status = isClean ? "finished" : "failed";
    } else if (outcome) {
      this.status = Array.isArray(outcome) ? "finished" : "waiting";
    } else if (this.length >= MAX_STEPS || ticks >= MAX_TICKS || this.#textSize > MAX_OUTPUT) {
      this.status = "full";
    }
  }
}

/** Compiles a chunk, in a state of its own, to be stepped through forwards and backwards. */
export async function record(source: Source, options: RecordOptions = {}): Promise<Recording> {
  if (isFileSystem(options.files)) throw new TypeError("a recording needs its files in memory");
  return new Steps(new Replay(await privateRuntime(options.wasm), source, options));
}
