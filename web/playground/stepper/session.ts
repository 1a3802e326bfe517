// The page's side of stepping: which step is shown, and the way to another.

import { batch, effect, signal, untracked } from "@preact/signals";
import type { Span } from "lunette";
import type { Entry } from "../../worker/messages.ts";
import type { Project } from "../../worker/project.ts";
import type { Filter, Move, Topic, View } from "../../worker/stepper/messages.ts";
import { stepWorker } from "../runtime/client.ts";
import { outputAtStep, transcript } from "../state/console.ts";
import { notify } from "../state/notices.ts";
import { activeFile, breakpoints, openFile, project, readOnlyFiles } from "../state/project.ts";
import {
  consoleInFront,
  highlight,
  openings,
  panel,
  related,
  type SourceRange,
  step,
} from "../state/view.ts";

export const view = signal<View | null>(null);
export const filter = signal<Filter>({ hidden: [], showsQuiet: false });
export const isMoving = signal(false);

export const rangeOf = (file: string, { start, end }: Span): SourceRange => ({
  file,
  from: start,
  to: end,
});

/** The project that the worker has, or is being sent. */
let recorded: Project | undefined;
/** Goes up when stepping ends, so that answers still on their way are ignored. */
let era = 0;
const waiting: Move[] = [];

function leave(): void {
  era++;
  waiting.length = 0;
  if (recorded && view.peek()) stepWorker.call((worker) => worker.close()).catch(() => {});
  recorded = undefined;
  batch(() => {
    if (readOnlyFiles.peek().has(activeFile.peek())) openFile(project.peek().entry);
    if (readOnlyFiles.peek().size > 0) readOnlyFiles.value = new Map();
    view.value = step.value = highlight.value = related.value = outputAtStep.value = null;
  });
}

function show(next: View): void {
  batch(() => {
    const tabs = next.sources.map(
      ({ tab, source }) => [tab, source || "-- A binary chunk has no source."] as const,
    );
    readOnlyFiles.value = new Map(tabs);
    view.value = next;
    step.value = next.step.index;
    highlight.value = rangeOf(next.tab, next.step.span);
    outputAtStep.value = next.output;
  });
}

async function perform(next: Move): Promise<void> {
  const started = era;
  if (!recorded) {
    const current = project.peek();
    recorded = current;
    const error = await stepWorker.call<Entry | undefined>((worker) => worker.start(current));
    if (era !== started) return;
    consoleInFront.value = !!error;
    if (error) {
      transcript.value = { entries: [error], dropped: 0 };
      return leave();
    }
  }
  const options = {
    from: view.peek()?.step.index ?? -1,
    filter: filter.peek(),
    breakpoints: breakpoints.peek(),
  };
  const result = await stepWorker.call((worker) => worker.move(next, options));
  if (era !== started) return;
  if (!result) throw new Error("Its worker had to be replaced.");
  show(result);
}

/** Presses are taken in order. Of a drag along the timeline, only the latest place matters. */
export async function move(next: Move): Promise<void> {
  if (next.action === "go") waiting.length = 0;
  if (waiting.length < 50) waiting.push(next);
  if (isMoving.peek()) return;
  isMoving.value = true;
  try {
    for (let due = waiting.shift(); due; due = waiting.shift()) await perform(due);
  } catch (error) {
    leave();
    notify({ text: `Stepping ended. ${error instanceof Error ? error.message : error}` });
  } finally {
    isMoving.value = false;
  }
}

/** An example that was written to show something starts at that, and any other code at its top. */
export function stepForward(isExample: boolean): Promise<void> {
  const topic = (["env", "meta", "require", "audit"] satisfies Topic[]).find(
    (id) => id === panel.peek(),
  );
  return move(isExample && topic && !recorded ? { action: "topic", topic } : { action: "next" });
}

export async function provideInput(text: string | null): Promise<void> {
  await stepWorker.call((worker) => worker.provideInput(text));
  await move({ action: "next" });
}

/** Follows the rest of the page: links name a step, and running or editing ends the stepping. */
export function followPage(): () => void {
  let [opened, wasStepping] = [-1, false];
  return effect(() => {
    const [index, current, count] = [step.value, project.value, openings.value];
    untracked(() => {
      const isOpening = opened !== count;
      const wasStopped = wasStepping && index === null;
      [opened, wasStepping] = [count, index !== null];
      if (isOpening || (recorded && recorded !== current) || wasStopped) leave();
      if (!isOpening || index === null) return;
      step.value = index;
      void move({ action: "go", index, isExact: true });
    });
  });
}
