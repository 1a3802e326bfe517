import { effect, untracked } from "@preact/signals";
import { activeFile, changeProject, lessonId, project } from "../state/project.ts";
import { step } from "../state/view.ts";
import { withoutSaving } from "../storage/autosave.ts";
import { EXERCISE } from "./exercise-file.ts";

/** A lesson has two programs. Run and Step take the one that was last in the editor. */
export function followLessonTabs(): void {
  effect(() => {
    const file = activeFile.value;
    if (!lessonId.peek() || (file !== EXERCISE && file !== "main.lua")) return;
    const { entry, files } = project.peek();
    if (file === entry || !files.has(file)) return;
    untracked(() => {
      step.value = null;
      withoutSaving(() => changeProject({ entry: file }));
    });
  });
}
