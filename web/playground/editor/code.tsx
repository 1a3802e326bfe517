import { classHighlighter, highlightCode } from "@lezer/highlight";
import type { ComponentChildren, JSX } from "preact";
import { luaSyntax } from "./syntax.ts";

/** A piece of Lua, coloured as in the editor. */
export function Code({ source }: { source: string }): JSX.Element {
  const pieces: ComponentChildren[] = [];
  highlightCode(
    source,
    luaSyntax.parser.parse(source),
    classHighlighter,
    (text, classes) => pieces.push(classes ? <span class={classes}>{text}</span> : text),
    () => pieces.push("\n"),
  );
  return <code>{pieces}</code>;
}
