import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";
import { colours } from "./tokens.ts";

const marksIn = ({ state, viewport }: EditorView): DecorationSet =>
  Decoration.set(
    Array.from(
      colours(state.doc.iterLines(), viewport.from, viewport.to),
      ({ from, to, className }) => Decoration.mark({ class: className }).range(from, to),
    ),
  );

/** Colours what is in sight. CodeMirror's own way would put its parser in the first load. */
export const luaColours = ViewPlugin.define(
  (view) => ({
    marks: marksIn(view),
    update({ docChanged, viewportChanged }) {
      if (docChanged || viewportChanged) this.marks = marksIn(view);
    },
  }),
  { decorations: ({ marks }) => marks },
);
