import type { Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { computed } from "@preact/signals";
import type { LuaVersion } from "lunette";
import { WorkerLost } from "../runtime/client.ts";
import { reportProblem } from "../state/notices.ts";
import { project } from "../state/project.ts";

const version = computed(() => project.value.version);

interface Question<Answer> {
  delayMs: number;
  isOutdatedBy(update: ViewUpdate): boolean;
  ask(view: EditorView, version: LuaVersion): Promise<Answer>;
  apply(answer: Answer, view: EditorView): void;
}

/** Asks the compiler again as the text changes, one question at a time, and applies fresh answers. */
export function keepAsking<Answer>({
  delayMs,
  isOutdatedBy,
  ask,
  apply,
}: Question<Answer>): Extension {
  return ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let [busy, outdated, attached] = [false, false, true];

    async function refresh(): Promise<void> {
      outdated = true;
      if (busy) return;
      busy = true;
      try {
        while (outdated && attached) {
          outdated = false;
          const { doc } = view.state;
          const answer = await ask(view, version.peek());
          if (attached && doc === view.state.doc) apply(answer, view);
        }
      } catch (error) {
        if (!(error instanceof WorkerLost)) reportProblem(error);
      }
      busy = false;
    }

    function schedule(delay: number): void {
      clearTimeout(timer);
      timer = setTimeout(refresh, delay);
    }

    const unsubscribe = version.subscribe(() => schedule(0));
    return {
      update: (update) => isOutdatedBy(update) && schedule(delayMs),
      destroy() {
        attached = false;
        clearTimeout(timer);
        unsubscribe();
      },
    };
  });
}
