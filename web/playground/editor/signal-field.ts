import {
  type Extension,
  type Facet,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { computed } from "@preact/signals";

/** Keeps a set of marks in the editor in step with signals, and with the text as it changes. */
export function signalField<Value, Mark extends RangeValue, Input>(
  facet: Facet<RangeSet<Mark> | Input, unknown>,
  read: () => Value,
  marksOf: (value: Value, doc: Text) => RangeSet<Mark>,
): Extension {
  const replace = StateEffect.define<RangeSet<Mark>>();
  const field = StateField.define<RangeSet<Mark>>({
    create: () => RangeSet.empty,
    update: (marks, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (self) => facet.from(self),
  });
  const follower = ViewPlugin.define((view) => {
    const source = computed(read);
    let attached = true;
    // A signal may change during an update of the editor, when dispatching is not allowed.
    const unsubscribe = source.subscribe(() =>
      queueMicrotask(() => {
        if (attached) view.dispatch({ effects: replace.of(marksOf(source.value, view.state.doc)) });
      }),
    );
    return {
      destroy() {
        attached = false;
        unsubscribe();
      },
    };
  });
  return [field, follower];
}
