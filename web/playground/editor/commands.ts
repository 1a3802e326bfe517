import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** What was typed before the commands had loaded. */
export interface Missed {
  before: Text;
  after: Text;
}

function historyOf({ before, after }: Missed): Extension {
  const { state } = EditorState.create({ doc: before, extensions: history() }).update({
    changes: { from: 0, to: before.length, insert: after },
  });
  return historyField.init(() => state.field(historyField));
}

/** Undo, and the keys of any text editor. */
export const commands = (missed?: Missed): Extension => [
  missed ? historyOf(missed) : [],
  history(),
  // The page runs the program on Mod-Enter.
  keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
];
