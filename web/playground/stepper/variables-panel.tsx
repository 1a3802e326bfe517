// The calls in progress, with their variables, and the tables that those lead to.

import { signal } from "@preact/signals";
import { type CallFrame, type Seen, showKey, showValue } from "lunette";
import { Fragment, type JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Opened, View } from "../../worker/stepper/messages.ts";
import { stepWorker } from "../runtime/client.ts";
import { jump } from "../state/view.ts";
import { Icon } from "../ui/icon.tsx";
import { Empty, Value } from "./parts.tsx";
import { view } from "./session.ts";

/** By path, so that what is open stays open from step to step. */
const openPaths = signal<ReadonlySet<string>>(new Set());

function toggle(path: string): void {
  const paths = new Set(openPaths.value);
  if (!paths.delete(path)) paths.add(path);
  openPaths.value = paths;
}

interface Place {
  value: Seen;
  /** Of the view that the value belongs to. */
  serial: number;
  path: string;
}

interface Page extends Opened {
  serial: number;
}

/** The page of the step before stays until the next has come, so nothing flickers. */
function usePage({ value, serial }: Place, position: number): Page | undefined {
  const [page, setPage] = useState<Page>();
  useEffect(() => {
    const opening = stepWorker.call((worker) => worker.open(serial, value, position));
    opening.then(
      (opened) => opened && setPage({ ...opened, serial }),
      () => {},
    );
  }, [serial, value.ref, position]);
  return page;
}

const isLibrary = (name: string, value: Seen): boolean =>
  (value.builtin && value.name === name) ||
  (value.type === "table" &&
    value.name === name &&
    /^(_G|coroutine|debug|io|math|os|package|string|table|utf8)$/.test(name)) ||
  name === "_VERSION" ||
  name === "arg";

function Contents({
  hidesLibrary,
  ...place
}: Place & { hidesLibrary?: boolean }): JSX.Element | null {
  const [positions, setPositions] = useState([0]);
  const page = usePage(place, positions.at(-1) ?? 0);
  if (!page) return null;
  const { serial, metatable, next, inherited, upvalues } = page;
  const row = (name: string, value: Seen, kind: string) => (
    <Row
      key={`${kind} ${name}`}
      {...{ name, value, serial, kind }}
      path={`${place.path}/${kind} ${name}`}
    />
  );
  const entries = page.entries.filter(
    ({ key, value }) => !hidesLibrary || !isLibrary(key.text ?? "", value),
  );
  const isEmpty = entries.length + upvalues.length === 0 && !page.status;
  return (
    <ul class="tree">
      {entries.map(({ key, value }, index) =>
        row(
          showKey(key) + (key.ref ? " ".repeat(index) : ""),
          value,
          hidesLibrary ? "name-global" : "own",
        ),
      )}
      {isEmpty && (
        <li class="muted leaf">
          {hidesLibrary
            ? "none but the standard library"
            : place.value.type === "function"
              ? "no upvalues"
              : "no fields of its own"}
        </li>
      )}
      {(next !== undefined || positions.length > 1) && (
        <li class="row leaf">
          <button
            type="button"
            class="button small"
            disabled={positions.length === 1}
            onClick={() => setPositions(positions.slice(0, -1))}
          >
            Earlier entries
          </button>
          <button
            type="button"
            class="button small"
            disabled={next === undefined}
            onClick={() => setPositions([...positions, next ?? 0])}
          >
            More entries
          </button>
        </li>
      )}
      {inherited.map(({ key, value, from }, index) => (
        <Fragment key={showKey(key)}>
          {from.ref !== inherited[index - 1]?.from.ref && (
            <li class="leaf inherited muted">
              inherited from <code>{showValue(from)}</code>
            </li>
          )}
          {row(showKey(key), value, "inherited")}
        </Fragment>
      ))}
      {upvalues.map(({ name, value }) => row(name, value, "name-upvalue"))}
      {metatable && row("metatable", metatable, "aside")}
      {page.status && <li class="muted leaf">{page.status}</li>}
      {page.frames.map((frame, index) => (
        <li key={index} class="leaf">
          <Frame
            frame={frame}
            serial={serial}
            path={`${place.path}/${page.frames.length - index}`}
          />
        </li>
      ))}
    </ul>
  );
}

function Row({ name, kind, ...place }: Place & { name: string; kind: string }): JSX.Element {
  const { value, path } = place;
  const isOpen = openPaths.value.has(path);
  const text = (
    <>
      <code class="key">{name}</code>
      <Value value={value} limit={200} holder={name} />
      {value.name !== undefined && value.id !== undefined && (
        <span class="muted number">#{value.id}</span>
      )}
      {kind === "name-upvalue" && <span class="muted number">upvalue</span>}
    </>
  );
  if (value.ref === undefined || value.builtin)
    return (
      <li class={kind}>
        <div class="entry leaf">{text}</div>
      </li>
    );
  return (
    <li class={kind}>
      <button type="button" class="entry" aria-expanded={isOpen} onClick={() => toggle(path)}>
        <Icon name={isOpen ? "down" : "right"} />
        {text}
      </button>
      {isOpen && <Contents {...place} />}
    </li>
  );
}

interface FrameProps extends Omit<Place, "value"> {
  frame: CallFrame & { tab?: string };
}

function Frame({ frame, serial, path }: FrameProps): JSX.Element {
  const { callee, locals, upvalues, tab, line, coroutine } = frame;
  const variables = [
    ...locals.map((it) => ({ ...it, kind: "name-local" })),
    ...upvalues.map((it) => ({ ...it, kind: "name-upvalue" })),
  ];
  return (
    <section class="frame">
      <div class="frame-title">
        <code>{callee.line === 0 ? "main chunk" : showValue(callee)}</code>
        {coroutine && <span class="chip">in {showValue(coroutine)}</span>}
        <span class="grow" />
        {tab && line ? (
          <button
            type="button"
            class="link ellipsis"
            onClick={() => {
              jump.value = { file: tab, line };
            }}
          >
            {tab}:{line}
          </button>
        ) : (
          <span class="muted">{line ? `line ${line}` : "built in"}</span>
        )}
      </div>
      <ul class="tree">
        {variables.map(({ name, value, kind }, index) => (
          <Row
            key={`${index} ${name}`}
            {...{ name, value, kind, serial }}
            path={`${path}/${name}`}
          />
        ))}
      </ul>
    </section>
  );
}

/** The run's own outermost call is no part of the program. The state may be a moment past its step. */
function framesOf({ frames, step, tab }: View): View["frames"] {
  const shown = frames.filter(
    ({ callee }) => callee.line !== undefined || callee.name !== undefined,
  );
  return shown.map((frame, index) =>
    index === 0 && frame.tab === tab ? { ...frame, line: step.line } : frame,
  );
}

export function VariablesPanel(): JSX.Element {
  const current = view.value;
  if (!current) {
    return (
      <Empty title="Variables, as they were at each moment">
        Press Step to see each call in progress with its locals and upvalues, and to open their
        tables. Click beside a line number to set a breakpoint.
      </Empty>
    );
  }
  const { serial, globals, step } = current;
  const frames = framesOf(current);
  return (
    <div class="variables">
      <h2 class="eyebrow">Calls in progress, innermost first</h2>
      {frames.map((frame, index) => {
        const path = `${frame.chunk}:${frame.callee.line}${frames.findIndex((it) => it.callee.ref === frame.callee.ref) === index ? "" : `:${index}`}`;
        return <Frame key={`${frames.length - index}`} {...{ frame, serial, path }} />;
      })}
      {step.depth > current.frames.length + 8 && (
        <p class="muted">
          About {(step.depth - current.frames.length).toLocaleString("en")} outer calls are not
          listed.
        </p>
      )}
      <h2 class="eyebrow">Globals</h2>
      <Contents value={globals} serial={serial} path="_G" hidesLibrary />
    </div>
  );
}
