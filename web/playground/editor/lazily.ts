import { Compartment, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

type Aids = typeof import("./aids.ts");

let aids: Aids | undefined;

/** Adds typing aids once the user turns to an editor, so that a visit does not wait for them. */
export function lazily(choose: (aids: Aids) => Extension): Extension {
  if (aids) return choose(aids);
  const slot = new Compartment();
  const wake = (_: Event, view: EditorView): void => void load(view);
  const waiting = EditorView.domEventObservers({ focus: wake, pointerover: wake, keydown: wake });

  async function load(view: EditorView): Promise<void> {
    const { doc } = view.state;
    // Offline, there is still an editor without them.
    aids ??= await import("./aids.ts").catch(() => undefined);
    if (!aids || slot.get(view.state) !== waiting) return;
    view.dispatch({ effects: slot.reconfigure(choose(aids)) });
    const { head } = view.state.selection.main;
    const isMidWord = /[\w.:]/.test(view.state.sliceDoc(Math.max(0, head - 1), head));
    if (view.state.doc !== doc && isMidWord) aids.startCompletion(view);
  }

  return slot.of(waiting);
}
