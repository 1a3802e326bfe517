import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { luaWorker } from "../runtime/client.ts";
import { activity } from "../runtime/run.ts";
import { project } from "../state/project.ts";
import { completionFrom, inText, pathBefore } from "./completion.ts";

async function liveValues(context: CompletionContext): Promise<CompletionResult | null> {
  const place = pathBefore(context);
  if (!place || inText(context.state, context.pos) || activity.value !== "idle") return null;
  const members = await luaWorker.call((worker) => worker.members(place.path, project.value));
  const options = members.map(({ name, type }) => ({ label: name, detail: type }));
  return { from: place.from, options, validFor: /^\w*$/ };
}

/** Completes from the values in the state of the last run. */
export const liveCompletion: Extension = completionFrom(liveValues);
