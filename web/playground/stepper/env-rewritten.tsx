// The rewritten source, line for line beside the editor's.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { PlacedName } from "../../worker/stepper/messages.ts";
import { colours } from "../editor/tokens.ts";
import { reveal } from "../ui/scroll.ts";
import { Omitted, type Output, pageAround } from "./compiled.tsx";

interface Mark {
  from: number;
  to: number;
  classes?: string;
  name?: PlacedName;
}

/** The colours and names of some lines, in order. The compiler's names win over the tokenizer's. */
function marksOf({ rewritten, names }: Output, start: number, end: number): Mark[] {
  const marks: Mark[] = names
    .filter(({ placed }) => placed.start >= start && placed.end <= end)
    .map((name) => ({ from: name.placed.start, to: name.placed.end, name }));
  for (const { from, to, className } of colours(rewritten.split("\n"), start, end)) {
    if (from >= start && to <= end) marks.push({ from, to, classes: className });
  }
  return marks.sort((a, b) => a.from - b.from);
}

interface Props {
  output: Output;
  selected: PlacedName | undefined;
  /** Of a long file, the part round this line is drawn. */
  line: number;
  onSelect(name: PlacedName): void;
}

function Named({
  name,
  selected,
  onSelect,
}: { name: PlacedName } & Omit<Props, "output" | "line">): JSX.Element {
  const { environment, access, scope, span } = name;
  const declaration = selected?.environment?.declaration ?? selected?.declaration;
  const tone = environment ? "name-global" : `name-${scope}`;
  if (access === "declare") {
    return (
      <span
        class={`${name.declares ? `env-${name.declares}` : tone} ${declaration?.start === span.start ? "declaration" : ""}`}
      >
        {name.name}
      </span>
    );
  }
  return (
    <button
      type="button"
      tabIndex={-1}
      class={`${tone} ${name === selected ? "selected" : ""}`}
      onClick={() => onSelect(name)}
    >
      {environment && <span class={`env-${environment.binding}`}>_ENV.</span>}
      {name.name}
    </button>
  );
}

export function Rewritten({ output, selected, line, onSelect }: Props): JSX.Element {
  const text = output.rewritten;
  const starts = useMemo(
    () => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1), text.length + 1],
    [text],
  );
  const count = starts.length - (text.endsWith("\n") ? 2 : 1);
  const [top, bottom] = pageAround(Math.min(line, count), count);
  // Long lines are cut to the part whose names are known.
  const start = Math.max(starts[top] ?? 0, output.placed.start);
  const end = Math.max(start, Math.min(starts[bottom] ?? text.length, output.placed.end));
  const first = starts.findLastIndex((offset) => offset <= start);
  const last = Math.min(bottom, starts.findLastIndex((offset) => offset < end) + 1);
  const marks = useMemo(() => marksOf(output, start, end), [output, start, end]);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => reveal(list.current, ".selected"), [selected?.span.start]);
  useEffect(() => reveal(list.current, ".at-line"), [line, output.file]);

  const rows: ComponentChildren[][] = [[]];
  const add = (piece: string, classes?: string) => {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) rows.push([]);
      rows.at(-1)?.push(classes ? <span class={classes}>{part}</span> : part);
    }
  };
  let position = start;
  for (const { from, to, classes, name } of marks) {
    if (from < position) continue;
    add(text.slice(position, from));
    if (name) rows.at(-1)?.push(<Named {...{ name, selected, onSelect }} />);
    else add(text.slice(from, to), classes);
    position = to;
  }
  add(text.slice(position, end));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="listing rewritten" ref={list} tabIndex={0} aria-label="Rewritten source">
      <Omitted count={first} what="lines" />
      {rows.slice(0, Math.max(1, last - first)).map((pieces, index) => (
        <div
          key={first + index}
          class={first + index + 1 === line ? "at-line" : ""}
          data-line={first + index + 1}
        >
          <code>{pieces}</code>
        </div>
      ))}
      <Omitted count={count - Math.max(last, first + 1)} what="lines" />
    </section>
  );
}
