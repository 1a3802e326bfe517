// Reading a state's objects raw, one page at a time.

import type { Contents, Field, Seen, State } from "./types.ts";

export type Opener = Pick<State, "open">;

export function* fieldsOf(state: Opener, table: Seen): Generator<Field> {
  for (let position: number | undefined = 0; position !== undefined;) {
    const page: Contents = state.open(table, { position, count: 1000 });
    yield* page.entries;
    position = page.next;
  }
}

/** A field by name, as `rawget` gives it. */
export function fieldOf(state: Opener, table: Seen | undefined, name: string): Seen | undefined {
  for (const { key, value } of table ? fieldsOf(state, table) : []) {
    if (key.type === "string" && key.text === name) return value;
  }
  return undefined;
}

export const metatableOf = (state: Opener, value: Seen): Seen | undefined =>
  state.open(value, { count: 0 }).metatable;
