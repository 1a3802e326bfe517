import { Compartment, type Extension, StateField } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Missed } from "./commands.ts";

type Aids = typeof import("./aids.ts");

let aids: Aids | undefined;

/** Offline, there is still an editor without them. */
export async function loadAids(): Promise<Aids | undefined> {
  aids ??= await import("./aids.ts").catch(() => undefined);
  return aids;
}

const firstText = StateField.define({ create: ({ doc }) => doc, update: (doc) => doc });

/** Adds typing aids once the user turns to an editor, so that a visit does not wait for them. */
export function lazily(choose: (aids: Aids, missed?: Missed) => Extension): Extension {
  if (aids) return choose(aids);
  const slot = new Compartment();
  const wake = (_: Event, view: EditorView): void => void load(view);
  const waiting = [
    firstText,
    EditorView.domEventObservers({ focus: wake, pointerover: wake, keydown: wake }),
  ];

  async function load(view: EditorView): Promise<void> {
    const loaded = await loadAids();
    if (!loaded || slot.get(view.state) !== waiting) return;
    const [before, after] = [view.state.field(firstText), view.state.doc];
    const missed = before.eq(after) ? undefined : { before, after };
    view.dispatch({ effects: slot.reconfigure(choose(loaded, missed)) });
    const { head } = view.state.selection.main;
    const isMidWord = /[\w.:]/.test(after.sliceString(Math.max(0, head - 1), head));
    if (missed && isMidWord) loaded.startCompletion(view);
  }

  return slot.of(waiting);
}
