import type { ComponentChildren, JSX } from "preact";
import { colours } from "./tokens.ts";

/** A piece of Lua, coloured as in the editor. */
export function Code({ source }: { source: string }): JSX.Element {
  const pieces: ComponentChildren[] = [];
  let position = 0;
  for (const { from, to, className } of colours(source.split("\n"))) {
    pieces.push(
      source.slice(position, from),
      <span class={className}>{source.slice(from, to)}</span>,
    );
    position = to;
  }
  return <code>{[...pieces, source.slice(position)]}</code>;
}
