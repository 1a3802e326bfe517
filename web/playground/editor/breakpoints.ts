import { type Extension, RangeSet, type Text } from "@codemirror/state";
import { EditorView, GutterMarker, keymap, lineNumberMarkers, lineNumbers } from "@codemirror/view";
import { breakpoints } from "../state/project.ts";
import { signalField } from "./signal-field.ts";

class Breakpoint extends GutterMarker {
  override elementClass = "cm-breakpoint";
}
const marker = new Breakpoint();

const startsOf = (lines: readonly number[], doc: Text): number[] =>
  lines.filter((line) => line <= doc.lines).map((line) => doc.line(line).from);

/** Line numbers, where a click or F9 sets a breakpoint. */
export function breakpointGutter(file: string): Extension {
  const current = (): readonly number[] => breakpoints.value.get(file) ?? [];
  const save = (lines: number[]): void => {
    const sorted = [...new Set(lines)].sort((a, b) => a - b);
    breakpoints.value = new Map(breakpoints.value).set(file, sorted);
  };
  const toggle = (view: EditorView, position: number): boolean => {
    const { number } = view.state.doc.lineAt(position);
    const others = current().filter((line) => line !== number);
    save(current().includes(number) ? others : [...others, number]);
    return true;
  };

  return [
    lineNumbers({ domEventHandlers: { click: (view, line) => toggle(view, line.from) } }),
    keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
    signalField(lineNumberMarkers, current, (lines, doc) =>
      RangeSet.of<GutterMarker>(startsOf(lines, doc).map((start) => marker.range(start))),
    ),
    EditorView.updateListener.of(({ docChanged, changes, startState, state }) => {
      if (!docChanged || current().length === 0) return;
      const starts = startsOf(current(), startState.doc);
      save(starts.map((start) => state.doc.lineAt(changes.mapPos(start, 1)).number));
    }),
  ];
}
