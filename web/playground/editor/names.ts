import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { NameUse } from "../../worker/analysis.ts";
import { luaWorker } from "../runtime/client.ts";
import { keepAsking } from "./asking.ts";

/** Names are fetched for what is in sight, and this many characters to each side. */
const MARGIN = 20_000;

interface Names {
  from: number;
  to: number;
  uses: NameUse[];
  /** The text has an error. */
  broken: boolean;
}

const setNames = StateEffect.define<Names>();

const marksOf = ({ uses }: Names): DecorationSet =>
  Decoration.set(
    uses.map((use) => Decoration.mark({ class: `name-${use.kind}`, use }).range(use.from, use.to)),
    true,
  );

const names = StateField.define({
  create: () => ({ from: 0, to: 0, marks: Decoration.none }),
  update(known, { effects, changes }) {
    const answer = effects.find((effect) => effect.is(setNames))?.value;
    const marks = known.marks.map(changes);
    if (!answer) return { ...known, marks };
    // The compiler stops at an error. Past it, the colours stay as they were while the user types.
    const reached = answer.uses.reduce((end, use) => Math.max(end, use.to), 0);
    const stale = marks.update({
      filter: (from, to) => answer.broken && from > reached && to <= answer.to,
    });
    return { ...answer, marks: RangeSet.join([marksOf(answer), stale]) };
  },
  provide: (field) => EditorView.decorations.from(field, ({ marks }) => marks),
});

export function nameAt(state: EditorState, position: number): NameUse | undefined {
  const cursor = state.field(names).marks.iter(position);
  return cursor.value && cursor.from <= position ? cursor.value.spec.use : undefined;
}

/** Colours locals, upvalues and globals apart, as the compiler resolves them. */
export const nameColours: Extension = [
  names,
  keepAsking({
    delayMs: 120,
    isOutdatedBy({ docChanged, viewportChanged, state, view: { viewport } }) {
      const { from, to } = state.field(names);
      return docChanged || (viewportChanged && (viewport.from < from || viewport.to > to));
    },
    async ask({ state, viewport }, version) {
      const [text, from, to] = [state.doc.toString(), viewport.from - MARGIN, viewport.to + MARGIN];
      const found = await luaWorker.call((worker) => worker.names(text, version, from, to));
      return { from, to, ...found };
    },
    apply: (answer, view) => view.dispatch({ effects: setNames.of(answer) }),
  }),
];
