import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionSource,
  moveCompletionSelection,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

/** Whether a position is in a string or a comment. */
export const inText = (state: EditorState, position: number): boolean =>
  /string|comment/.test(syntaxTree(state).resolveInner(position, -1).name);

export interface Place {
  /** For `a.b:c`, the names `a` and `b`. */
  path: string[];
  /** Where the name being typed starts. */
  from: number;
}

/** The dotted name that is being typed, if any. */
export function pathBefore(context: CompletionContext): Place | undefined {
  const text =
    context
      .matchBefore(/[\w.:]*/)
      ?.text.split("..")
      .at(-1) ?? "";
  if (text ? !/^([a-z_]\w*[.:])*([a-z_]\w*)?$/i.test(text) : !context.explicit) return undefined;
  const path = text.split(/[.:]/);
  return { from: context.pos - (path.pop() as string).length, path };
}

function acceptFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** Tab takes the first completion. Enter keeps its meaning until the user has moved to one. */
export const completionFrom = (source: CompletionSource): Extension => [
  autocompletion({ override: [source], icons: false, selectOnOpen: false, interactionDelay: 0 }),
  Prec.high(keymap.of([{ key: "Tab", run: acceptFirst }])),
];
