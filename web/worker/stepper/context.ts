// Gathers the steps around the current one that a panel draws together.

import type {
  EnvStep,
  LoadStep,
  MetaStep,
  Outline,
  RawStep,
  Recording,
  RequireStep,
  SearchStep,
  Step,
} from "lunette";
import type { Dispatch, Topic, View } from "./messages.ts";
import { topicKinds } from "./moves.ts";

/** A panel shows nothing that is older than this. */
const MEMORY_STEPS = 5000;
const MAX_HOPS = 24;
const MAX_ATTEMPTS = 60;
const MAX_ENVIRONMENTS = 6;

/** The steps that pass a test, going back from `index`, until one that `ends` the search. */
function* earlier(
  recording: Recording,
  index: number,
  test: (outline: Outline) => boolean,
  ends: (outline: Outline) => boolean = (outline) => outline.index < index - MEMORY_STEPS,
): Generator<Step> {
  for (let from = index; ;) {
    const found = recording.find(from, -1, (outline) => ends(outline) || test(outline));
    if (!found || ends(found)) return;
    yield recording.step(found.index);
    from = found.index - 1;
  }
}

function latest(recording: Recording, step: Step, topic: Topic): Step | undefined {
  const kinds = topicKinds[topic];
  if (kinds.includes(step.kind)) return step;
  const [found] = earlier(
    recording,
    step.index,
    ({ kind, quiet }) => !quiet && kinds.includes(kind),
  );
  return found;
}

export const latestAccess = (recording: Recording, step: Step): View["access"] =>
  latest(recording, step, "env") as EnvStep | LoadStep | undefined;

function hopsAround(recording: Recording, { start, index }: MetaStep): MetaStep[] {
  const hops: MetaStep[] = [];
  const first = Math.max(start, index - MAX_HOPS / 2);
  for (let next = first; next < Math.min(first + MAX_HOPS, recording.length); next++) {
    const hop = recording.step(next);
    if (hop.kind !== "meta" || hop.start !== start) break;
    hops.push(hop);
  }
  return hops;
}

export function latestDispatch(recording: Recording, step: Step): View["dispatch"] {
  const isHandlers = step.within !== undefined && step.kind !== "meta" && step.kind !== "raw";
  const anchor = isHandlers
    ? recording.step(step.within as number)
    : latest(recording, step, "meta");
  if (anchor?.kind !== "meta") return anchor as RawStep | undefined;
  const hops = hopsAround(recording, anchor);
  const last = hops.at(-1) ?? anchor;
  const dispatch: Dispatch = { hops, folded: 0 };
  if (last.cycle === "function") {
    const end = recording.find(last.index + 1, 1, ({ folded }) => !folded);
    dispatch.folded = (end?.index ?? recording.length) - last.index - 1;
  } else if (last.handler === "function") {
    const end = recording.find(
      last.index + 1,
      1,
      ({ index, kind, depth }) =>
        index > step.index ||
        depth <= last.depth ||
        (kind === "return" && depth === last.depth + 1),
    );
    const ending = end && end.index <= step.index ? recording.step(end.index) : undefined;
    if (ending?.kind === "return" && ending.within === last.start) dispatch.results = ending.values;
  }
  return dispatch;
}

/** The latest call of `require`, as far as it has got. Those of the module itself are deeper. */
export function latestSearch(recording: Recording, step: Step): View["search"] {
  const anchor = latest(recording, step, "require") as SearchStep | RequireStep | undefined;
  if (!anchor) return undefined;
  const isOwnFrame = anchor.kind === "require" || /custom|searchpath/.test(anchor.searcher);
  const depth = anchor.depth - (isOwnFrame ? 0 : 1);
  const belongs = (it: Outline) =>
    (it.kind === "require" && it.depth === depth) ||
    (it.kind === "search" && it.depth <= depth + 1);
  const steps: (SearchStep | RequireStep)[] = [];
  for (const found of earlier(recording, anchor.index, belongs, (it) => it.depth < depth)) {
    steps.unshift(found as SearchStep | RequireStep);
    if (steps.length === MAX_ATTEMPTS || (found.kind === "require" && found.phase === "cache"))
      break;
  }
  return steps;
}

/** The environments that chunks have been given lately, and that names have been looked up in. */
export function recentEnvironments(recording: Recording, step: Step): View["environments"] {
  const found: View["environments"] = [];
  let count = 0;
  for (const load of earlier(recording, step.index, ({ kind }) => kind === "load")) {
    if (load.kind === "load")
      found.push({ value: load.environment, origin: `the _ENV of chunk ${load.loaded.file}` });
    if (++count === MAX_ENVIRONMENTS) break;
  }
  if (step.kind === "env")
    found.unshift({ value: step.environment, origin: `_ENV on line ${step.line}` });
  return found;
}
