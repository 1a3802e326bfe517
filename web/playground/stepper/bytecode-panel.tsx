// The instructions of the file in the editor. Pointing at either side marks the other.

import { Fragment, type JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ListedInstruction as Row } from "../../worker/stepper/messages.ts";
import { cursor, jump, related } from "../state/view.ts";
import { reveal } from "../ui/scroll.ts";
import { Omitted, Problem, pageAround, useCompiled } from "./compiled.tsx";
import { rangeOf, view } from "./session.ts";

function Heading({ owner }: Row): JSX.Element {
  const { line, registers, upvalues } = owner;
  return (
    <h2>
      {line ? `Function on line ${line}` : "Main chunk"}{" "}
      <span class="muted">
        {registers} registers{upvalues.length > 0 && `, upvalues ${upvalues.join(", ")}`}
      </span>
    </h2>
  );
}

function Explanation({ row }: { row: Row }): JSX.Element {
  const used = new Set(row.operands.replace(/".*"/, "").match(/\br\d+/g));
  const locals = row.owner.locals.filter(
    ({ name, register, from, to }) =>
      used.has(`r${register}`) && from <= row.pc + 1 && row.pc < to && !name.startsWith("("),
  );
  return (
    <p class="outcome explanation">
      <code>
        <strong>{row.opcode}</strong>
      </code>{" "}
      {row.help}.{" "}
      {locals.map(({ name, register }) => (
        <span key={register} class="muted">
          r{register} is <code>{name}</code>.{" "}
        </span>
      ))}
      <span class="muted">
        R is a register, K a constant and U an upvalue; a, b, c and k are the operands.
      </span>
    </p>
  );
}

export function BytecodePanel(): JSX.Element {
  const { output, problem } = useCompiled("bytecode");
  const rows = output?.rows ?? [];
  const [pointed, setPointed] = useState<Row>();
  const list = useRef<HTMLDivElement>(null);
  const [{ line, file }, current] = [cursor.value, view.value];
  const step = current && current.tab === output?.file ? current.step : undefined;
  const running = rows.findIndex(({ number, pc }) => number === step?.function && pc === step.pc);
  const isAtCursor = (row: Row) => file === output?.file && row.line === line;
  const [focus, setFocus] = useState(0);
  const focusOn = (place: number) => setFocus((old) => (place < 0 ? old : place));
  useEffect(() => focusOn(rows.findIndex(isAtCursor)), [line, output]);
  useEffect(() => focusOn(running), [running]);
  useEffect(() => reveal(list.current, ".in-focus"), [focus]);
  useEffect(
    () => () => {
      related.value = null;
    },
    [],
  );
  if (!output) return <Problem problem={problem} />;

  const point = (row?: Row) => {
    setPointed(row);
    related.value = row ? rangeOf(output.file, row.span) : null;
  };
  const [from, to] = pageAround(Math.min(focus, rows.length - 1), rows.length);
  const explained = pointed ?? rows[focus];
  return (
    <div class="filling">
      <Problem problem={problem} />
      <div class="listing bytecode" ref={list}>
        <Omitted count={output.omitted.before + from} what="instructions" />
        {rows.slice(from, to).map((row, place) => (
          <Fragment key={from + place}>
            {(row.pc === 0 || place === 0) && <Heading {...row} />}
            <button
              type="button"
              class={`instruction ${isAtCursor(row) ? "at-cursor" : ""} ${from + place === running ? "current" : ""} ${from + place === focus ? "in-focus" : ""}`}
              onPointerEnter={() => point(row)}
              onPointerLeave={() => point()}
              onFocus={() => point(row)}
              onBlur={() => point()}
              onClick={() => {
                if (row.line) jump.value = { file: output.file, line: row.line };
              }}
            >
              <span class="muted">{row.pc}</span>
              <span class="tok-keyword">{row.opcode}</span>
              <span class="ellipsis">{row.operands}</span>
              <span class="muted">{row.line > 0 && `line ${row.line}`}</span>
            </button>
          </Fragment>
        ))}
        <Omitted count={rows.length - to + output.omitted.after} what="instructions" />
      </div>
      {explained && <Explanation row={explained} />}
    </div>
  );
}
