import type { Extension, Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Problem } from "../../worker/analysis.ts";
import { luaWorker } from "../runtime/client.ts";
import { activeFile, changeProject } from "../state/project.ts";
import { jump } from "../state/view.ts";
import { keepAsking } from "./asking.ts";
import { signalField } from "./signal-field.ts";

/** What the compiler says of the file in the editor. */
const problem = signal<Problem | undefined>(undefined);

function marksOf(found: Problem | undefined, doc: Text): DecorationSet {
  if (!found) return Decoration.none;
  const [from, to] = [Math.min(found.from, doc.length), Math.min(found.to, doc.length)];
  const marks = [Decoration.line({ class: "cm-problem-line" }).range(doc.lineAt(from).from)];
  if (from < to) marks.push(Decoration.mark({ class: "cm-problem" }).range(from, to));
  return Decoration.set(marks, true);
}

export const problems: Extension = [
  signalField(EditorView.decorations, () => problem.value, marksOf),
  ViewPlugin.define(() => ({
    destroy() {
      problem.value = undefined;
    },
  })),
  keepAsking({
    delayMs: 0,
    isOutdatedBy: ({ docChanged }) => docChanged,
    ask({ state }, version) {
      const text = state.doc.toString();
      return luaWorker.call((worker) => worker.check(text, version));
    },
    apply(answer) {
      problem.value = answer;
    },
  }),
];

/** Below the editor, so that it is seen wherever the error is, and moves no line as it comes. */
export function ProblemBar(): JSX.Element | null {
  if (!problem.value) return null;
  const { message, line, worksIn: version } = problem.value;
  function go(): void {
    jump.value = { file: activeFile.value, line };
  }
  return (
    <div class="problem">
      <button type="button" class="link" onClick={go}>
        Line {line}
      </button>
      <span class="grow">{message.slice(0, 300)}</span>
      {version && (
        <button type="button" class="button small" onClick={() => changeProject({ version })}>
          This is valid in Lua {version}: switch
        </button>
      )}
    </div>
  );
}
