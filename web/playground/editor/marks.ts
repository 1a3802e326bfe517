import type { Extension, Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Signal } from "@preact/signals";
import { decode, editorOffsets } from "../files/text.ts";
import { findFile, readFile } from "../state/project.ts";
import { highlight, related, type SourceRange } from "../state/view.ts";
import { signalField } from "./signal-field.ts";

export function inEditor(range: SourceRange, doc: Text): { from: number; to: number } {
  const convert = editorOffsets(decode(readFile(findFile(range.file) ?? "") ?? ""));
  const clamp = (offset: number): number => Math.min(convert(offset), doc.length);
  return { from: clamp(range.from), to: clamp(range.to) };
}

function follow(file: string, source: Signal<SourceRange | null>, name: string): Extension {
  function marksOf(range: SourceRange | null, doc: Text): DecorationSet {
    if (!range || findFile(range.file) !== file) return Decoration.none;
    const { from, to } = inEditor(range, doc);
    const marks = [Decoration.line({ class: `${name}-line` }).range(doc.lineAt(from).from)];
    if (from < to) marks.push(Decoration.mark({ class: name }).range(from, to));
    return Decoration.set(marks, true);
  }
  return signalField(EditorView.outerDecorations, () => source.value, marksOf);
}

/** Marks the source of the current step, and what a panel points at. */
export const sourceMarks = (file: string): Extension => [
  follow(file, highlight, "cm-step"),
  follow(file, related, "cm-related"),
];
