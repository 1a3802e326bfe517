// Finds the step that a button leads to.

import type { Outline, Recording, StepKind } from "lunette";
import type { Filter, Move, MoveOptions, Topic } from "./messages.ts";

/** How long a move looks into a program that has not ended. */
const PATIENCE_MS = 1500;
const SLICE_MS = 30;
const STEPS_AHEAD = 20_000;

export const topicKinds: Record<Topic, readonly StepKind[]> = {
  env: ["env", "load"],
  meta: ["meta", "raw"],
  require: ["require", "search"],
  audit: ["load"],
};

type Test = (outline: Outline) => boolean;

export const isShown =
  ({ hidden, showsQuiet }: Filter): Test =>
  ({ kind, quiet }) =>
    (showsQuiet || !quiet) && !hidden.includes(kind);

/** Lets the worker answer its heartbeat. */
const breathe = () => new Promise((resolve) => setTimeout(resolve));

/** Runs the program as far as it takes to find a step, or for as long as a reader would wait. */
async function findAhead(
  recording: Recording,
  from: number,
  test: Test,
): Promise<Outline | undefined> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let start = from; ; await breathe()) {
    const found = recording.find(start, 1, test);
    if (found || recording.status !== "running" || performance.now() > deadline) return found;
    start = Math.max(start, recording.length);
    recording.extend(2 * recording.length + STEPS_AHEAD, SLICE_MS);
  }
}

/** Keeps the timeline a little ahead of the reader. */
export function readAhead(recording: Recording, index: number): void {
  if (recording.length < index + STEPS_AHEAD / 2)
    recording.extend(index + STEPS_AHEAD, SLICE_MS / 2);
}

export async function destination(
  recording: Recording,
  move: Move,
  { from, filter, breakpoints }: MoveOptions,
  tabOf: (chunk: number) => string,
): Promise<{ index: number; isCutShort: boolean; lacks?: Topic }> {
  const shown = isShown(filter);
  const depth = from < 0 ? Number.POSITIVE_INFINITY : recording.outline(from).depth;
  const breaks: Test = ({ kind, chunk, line }) =>
    kind === "line" && !!breakpoints.get(tabOf(chunk))?.includes(line);
  const back = (start: number, test: Test) =>
    (recording.find(start, -1, test) ?? recording.find(0, 1, shown))?.index ?? 0;
  const ahead = async (start: number, test: Test) => {
    const found = await findAhead(recording, start, test);
    const isCutShort = !found && recording.status === "running";
    return { index: found?.index ?? Math.max(from, back(recording.length - 1, shown)), isCutShort };
  };

  switch (move.action) {
    case "next":
      return ahead(from + 1, shown);
    case "over":
      return ahead(
        from + 1,
        (step) => breaks(step) || (step.kind === "line" && step.depth <= depth),
      );
    case "out": {
      // The steps of a library function are one deeper than the code that the reader sees.
      const level = recording.find(from, -1, (step) => step.kind === "line" && step.depth <= depth);
      const own =
        recording.outline(Math.max(from, 0)).kind === "call" ? depth : (level?.depth ?? depth);
      let hasLeft = false;
      return ahead(from + 1, (step) => {
        hasLeft ||= step.depth < own;
        return hasLeft ? shown(step) : breaks(step);
      });
    }
    case "continue":
      return ahead(from + 1, breaks);
    case "previous":
      return { index: Math.min(from, back(from - 1, shown)), isCutShort: false };
    case "reverse":
      return { index: back(from - 1, breaks), isCutShort: false };
    case "topic": {
      const isAbout: Test = ({ kind, quiet }) => !quiet && topicKinds[move.topic].includes(kind);
      const found =
        (await findAhead(recording, from + 1, isAbout)) ?? recording.find(0, 1, isAbout);
      if (found) return { index: found.index, isCutShort: false };
      return { index: from < 0 ? back(-1, shown) : from, isCutShort: false, lacks: move.topic };
    }
    case "go": {
      const deadline = performance.now() + 10 * PATIENCE_MS;
      while (
        recording.length <= move.index &&
        recording.status === "running" &&
        performance.now() < deadline
      ) {
        recording.extend(move.index + 1, SLICE_MS);
        await breathe();
      }
      const index = Math.min(move.index, recording.length - 1);
      return { index: move.isExact ? index : back(index, shown), isCutShort: false };
    }
  }
}
