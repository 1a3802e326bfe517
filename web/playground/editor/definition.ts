import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { project } from "../state/project.ts";
import { jump } from "../state/view.ts";
import { moduleAt, moduleFiles } from "./modules.ts";
import { nameAt } from "./names.ts";

function goFrom(view: EditorView, position: number | null): boolean {
  if (position === null) return false;
  const file = moduleFiles(project.value).get(moduleAt(view.state, position) ?? "");
  if (file) {
    jump.value = { file, line: 1 };
    return true;
  }
  const declaredAt = nameAt(view.state, position)?.declaredAt;
  if (declaredAt === undefined) return false;
  const anchor = Math.min(declaredAt, view.state.doc.length);
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
  return true;
}

/** Leads from a name to its declaration, and from a module's name to its file. */
export const goToDefinition: Extension = [
  keymap.of([{ key: "Mod-b", run: (view) => goFrom(view, view.state.selection.main.head) }]),
  EditorView.domEventHandlers({
    mousedown: (event, view) =>
      (event.ctrlKey || event.metaKey) && goFrom(view, view.posAtCoords(event)),
  }),
];
