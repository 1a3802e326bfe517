import { signal } from "@preact/signals";
import { lastRun } from "../runtime/run.ts";
import { transcript } from "../state/console.ts";
import { lessonId } from "../state/project.ts";
import { preference } from "../storage/preferences.ts";
import { EXERCISE } from "./exercise-file.ts";

/** The ids of the lessons whose exercise has passed. */
export const solved = preference<string[]>("solved", []);

/** How the open lesson's exercise did when it last ran. */
export const verdict = signal<{ passed: boolean; text: string } | undefined>(undefined);

function judge(id: string, hasEnded: boolean): void {
  const { entries } = transcript.value;
  const output = entries.findLast((entry) => entry.kind === "stdout");
  if (hasEnded && output && "text" in output && output.text.endsWith("Solved.\n")) {
    solved.value = [...new Set([...solved.value, id])];
    verdict.value = { passed: true, text: "Solved." };
    return;
  }
  const error = entries.findLast((entry) => entry.kind === "error");
  const reason = error?.text.split("\n")[0] ?? "the checks did not run to their end.";
  verdict.value = { passed: false, text: `Not yet: ${reason}` };
}

// Any run of the exercise checks it, by Run as much as by Check.
lastRun.subscribe((ended) => {
  const id = lessonId.value;
  verdict.value = undefined;
  if (id && ended?.target.entry === EXERCISE) judge(id, ended.ending === "done");
});
