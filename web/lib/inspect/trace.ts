// Runs a chunk with a tracer watching.

import type { Bridge } from "../bridge.ts";
import type { Outcome, Run } from "../run.ts";
import { parseJson } from "./compiler.ts";
import { learnLibrary } from "./state.ts";
import { type Batch, OUTLINE_SIZE, outlineAt, Sources } from "./steps.ts";
import type { Chunk, Step, Written } from "./types.ts";

const ALL = 2 ** 32 - 1;

export interface Slice extends Batch {
  outcome: Outcome;
  /** What ended the run, if it failed. */
  failure?: { error: unknown };
}

/** Runs one slice, and collects what the tracer saw of it. */
export function traceSlice(bridge: Bridge, run: Run): Slice {
  let outcome: Outcome;
  let failure: Slice["failure"];
  try {
    outcome = run.step(performance.now());
  } catch (error) {
    if (bridge.isClosed) throw error;
    failure = { error };
  }
  const numbers = bridge.state.takeOutlines(run.number);
  const [chunks, details, output] = parseJson<[Chunk[], object[], Written[]]>(
    bridge.state.takeDetails(run.number),
  );
  const [ticks = 0, steps = 0] = numbers.subarray(-2);
  return {
    outlines: numbers.subarray(0, -2),
    ticks,
    steps,
    chunks,
    details,
    output,
    outcome,
    failure,
  };
}

export function* trace(bridge: Bridge, start: () => Run): Generator<Step, unknown[]> {
  learnLibrary(bridge.runtime);
  const [run, sources] = [start(), new Sources()];
  let isOpen = true;
  // A later run may get the same number, so the tracer goes as soon as this one has ended.
  const finish = () => {
    if (isOpen && !bridge.isClosed) bridge.state.stopInspecting(run.number);
    isOpen = false;
    run.end();
  };
  try {
    bridge.state.pace(run.number, 0, 0, ALL);
    for (;;) {
      const { outlines, steps, chunks, details, outcome, failure } = traceSlice(bridge, run);
      const refusal = outcome && !Array.isArray(outcome) ? run.refuseToWait(outcome) : undefined;
      if (outcome || failure) finish();
      sources.add(chunks);
      const first = steps - outlines.length / OUTLINE_SIZE;
      for (const [place, detail] of details.entries()) {
        yield sources.step(outlineAt(outlines, place, first + place), detail);
      }
      if (failure || refusal) throw refusal ?? failure?.error;
      if (Array.isArray(outcome)) return outcome;
    }
  } finally {
    finish();
  }
}
