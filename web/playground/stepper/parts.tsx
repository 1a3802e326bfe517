// Small pieces that every panel uses.

import { type Seen, type Step, showKey, showValue } from "lunette";
import type { ComponentChildren, JSX } from "preact";
import type { Topic } from "../../worker/stepper/messages.ts";
import { move, view } from "./session.ts";

/** A step's sentence, with its code set apart. */
export function Sentence({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

interface ValueProps {
  value: Seen;
  limit?: number;
  /** The field or variable that holds it, whose name need not be said twice. */
  holder?: string;
}

export function Value({ value, limit, holder }: ValueProps): JSX.Element {
  const isObject = value.text === undefined && value.type !== "nil";
  const tone = value.type === "string" ? "tok-string" : isObject ? "" : "tok-number";
  const type = value.type === "thread" ? "coroutine" : value.type;
  const isNamed = isObject && value.name !== undefined;
  return (
    <code class={`value ${tone}`}>
      {isNamed && <span class="muted">{type} </span>}
      {(!isNamed || value.name?.split(".").at(-1) !== holder) && showValue(value, limit)}
    </code>
  );
}

/** A box has little room, and which function it is seldom matters there. */
const Brief = ({ value }: { value: Seen }): JSX.Element =>
  value.type === "function" ? <code>function</code> : <Value value={value} limit={24} />;

export type Tone = "hit" | "miss" | "followed";

export interface Mark {
  key: Seen;
  /** Absent if the table has no such field. */
  value?: Seen;
  tone: Tone;
  note?: string;
}

export const keyOf = (text: string): Seen => ({ type: "string", text });

const MAX_ROWS = 4;

interface BoxProps {
  value: Seen;
  /** What the table is to the operation, such as "metatable". */
  caption?: string;
  /** Stands in for the name of a table that has none. */
  title?: string;
  /** The field that Lua looks at. */
  mark?: Mark;
}

/** A table with its own fields, or any other value by itself. */
export function Box({ value, caption, title, mark }: BoxProps): JSX.Element {
  const isMarked = (key: Seen) => !!mark && showKey(key) === showKey(mark.key);
  const others = (value.fields ?? []).filter(({ key }) => !isMarked(key));
  const hasMore = value.more || others.length > MAX_ROWS;
  return (
    <div class="box">
      <div class="box-title">
        <code>{(value.name === undefined && title) || showValue(value, 28)}</code>
        <span class="muted">
          {caption ?? (value.name !== undefined || value.text !== undefined ? value.type : "")}
        </span>
      </div>
      {others.slice(0, MAX_ROWS).map((field) => (
        <div key={showKey(field.key)} class="box-row">
          <code>{showKey(field.key, 20)}</code>
          <Brief value={field.value} />
        </div>
      ))}
      {hasMore && <div class="box-row muted">…</div>}
      {value.fields?.length === 0 && !mark && <div class="box-row muted">no fields</div>}
      {mark && (
        <div class={`box-row ${mark.tone}`}>
          <code>
            {mark.tone === "hit" && "✓ "}
            {mark.tone === "miss" && "✕ "}
            {showKey(mark.key, 20)}
          </code>
          {mark.value ? <Brief value={mark.value} /> : <span>{mark.note ?? "not here"}</span>}
        </div>
      )}
    </div>
  );
}

/** Says so if what a panel shows is not the current step, and leads to it. */
export function When({
  shown,
  children,
}: {
  shown: Step;
  children: ComponentChildren;
}): JSX.Element {
  const current = view.value?.step;
  const isNow = current?.index === shown.index;
  return (
    <div class="when">
      <h2 class="grow">{children}</h2>
      {isNow ? (
        <span class="chip now">now</span>
      ) : (
        <button
          type="button"
          class="link"
          onClick={() => move({ action: "go", index: shown.index, isExact: true })}
        >
          {current?.within !== undefined && shown.kind === "meta" ? "called from" : "earlier, on"}{" "}
          line {shown.line}
        </button>
      )}
    </div>
  );
}

interface EmptyProps {
  title: string;
  topic?: Topic;
  invitation?: string;
  children: ComponentChildren;
}

export function Empty({ title, topic, invitation, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
      {topic && (
        <button type="button" class="button" onClick={() => move({ action: "topic", topic })}>
          {invitation}
        </button>
      )}
    </div>
  );
}
