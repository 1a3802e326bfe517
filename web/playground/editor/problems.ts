import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Problem } from "../../worker/analysis.ts";
import { luaWorker } from "../runtime/client.ts";
import { changeProject } from "../state/project.ts";
import { keepAsking } from "./asking.ts";

class Message extends WidgetType {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super();
    this.problem = problem;
  }

  override eq({ problem }: Message): boolean {
    return problem.message === this.problem.message && problem.worksIn === this.problem.worksIn;
  }

  toDOM(): HTMLElement {
    const { message, worksIn: version } = this.problem;
    const element = document.createElement("div");
    element.className = "cm-problem-text";
    element.textContent = message.slice(0, 300);
    if (version) {
      const button = document.createElement("button");
      button.className = "button small";
      button.textContent = `This is valid in Lua ${version}: switch`;
      button.onclick = () => changeProject({ version });
      element.append(button);
    }
    return element;
  }
}

function marksOf(problem: Problem | undefined, doc: Text): DecorationSet {
  if (!problem) return Decoration.none;
  const [from, to] = [Math.min(problem.from, doc.length), Math.min(problem.to, doc.length)];
  const message = Decoration.widget({ widget: new Message(problem), block: true, side: 1 });
  const marks = [message.range(doc.lineAt(from).to)];
  if (from < to) marks.push(Decoration.mark({ class: "cm-problem" }).range(from, to));
  return Decoration.set(marks, true);
}

const setProblem = StateEffect.define<Problem | undefined>();

/** The compiler's error, underlined and spelled out below its line. */
export const problems: Extension = [
  StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const answer = effects.find((effect) => effect.is(setProblem));
      return answer ? marksOf(answer.value, newDoc) : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  }),
  keepAsking({
    delayMs: 0,
    isOutdatedBy: ({ docChanged }) => docChanged,
    async ask({ state }, version) {
      const text = state.doc.toString();
      return setProblem.of(await luaWorker.call((worker) => worker.check(text, version)));
    },
  }),
];
