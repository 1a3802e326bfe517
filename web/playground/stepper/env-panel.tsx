// The file in the editor with its `_ENV` spelled out, and why each name means what it does.

import type { EnvStep, LoadStep } from "lunette";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { openFile } from "../state/project.ts";
import { cursor, related } from "../state/view.ts";
import { Problem, useCompiled } from "./compiled.tsx";
import { Decision } from "./env-decision.tsx";
import { Rewritten } from "./env-rewritten.tsx";
import { Box, keyOf, When } from "./parts.tsx";
import { rangeOf, view } from "./session.ts";

const BINDINGS = { upvalue: "the chunk's upvalue", local: "a local", parameter: "a parameter" };

const roleOf = ({ environment }: EnvStep | LoadStep): string =>
  environment.isGlobals ? "the globals" : "not _G";

function Access({ step }: { step: EnvStep }): JSX.Element {
  const isStored = step.access === "write" && !step.deferred;
  const isThere = step.found || isStored;
  const mark = {
    key: keyOf(step.name),
    value: isThere ? step.value : undefined,
    tone: isThere ? "hit" : "miss",
    note: step.deferred ? "ask the metatable" : "not here: nil",
  } as const;
  const { environment } = step;
  return (
    <div class="pair">
      <div class="box variable">
        <div class="box-title">
          <code class={`env-${step.binding}`}>_ENV</code>
        </div>
        <div class="box-row muted">{BINDINGS[step.binding]}</div>
      </div>
      <div class="arrow">
        <span>is now</span>
      </div>
      <Box
        value={
          environment.isGlobals ? { ...environment, fields: undefined, more: false } : environment
        }
        caption={roleOf(step)}
        mark={environment.type === "table" ? mark : undefined}
      />
    </div>
  );
}

function Loading({ step }: { step: LoadStep }): JSX.Element {
  const tab = view.value?.sources.find(({ id }) => id === step.loaded.id)?.tab;
  const chunk = (
    <div class="box variable">
      <div class="box-title">
        <code>{step.loaded.file}</code>
      </div>
      {tab && (
        <div class="box-row">
          <button type="button" class="link" onClick={() => openFile(tab)}>
            Open its tab
          </button>
        </div>
      )}
    </div>
  );
  return (
    <div class="pair">
      {step.previous ? (
        <div class="hop future">
          <Box value={step.previous} caption="before" />
        </div>
      ) : (
        chunk
      )}
      <div class="arrow">
        <span>{step.previous ? "swapped" : "_ENV"}</span>
      </div>
      <Box value={step.environment} caption={roleOf(step)} />
    </div>
  );
}

function AtRunTime({ step }: { step: EnvStep | LoadStep }): JSX.Element {
  const title =
    step.kind === "env" ? (
      <>
        {step.access === "read" ? "Reading" : "Writing"} <code>_ENV.{step.name}</code>
      </>
    ) : step.previous ? (
      "Another environment"
    ) : (
      "A new chunk"
    );
  return (
    <div class={`hop at-run-time ${view.value?.step.index === step.index ? "current" : "past"}`}>
      <When shown={step}>{title}</When>
      {step.kind === "env" ? <Access step={step} /> : <Loading step={step} />}
    </div>
  );
}

export function EnvPanel(): JSX.Element {
  const { output, problem } = useCompiled("env");
  const [chosen, setChosen] = useState<number>();
  const [current, { file, offset }] = [view.value, cursor.value];
  const uses = output?.names.filter(({ access }) => access !== "declare") ?? [];
  const choose = (place: number) => setChosen(uses[place]?.span.start);
  useEffect(() => {
    const place = uses.findIndex(({ span }) => span.start <= offset && offset <= span.end);
    if (file === output?.file && place >= 0) choose(place);
  }, [offset, output]);
  useEffect(() => {
    if (!current || current.tab !== output?.file) return;
    const { start, end } = current.step.span;
    const place = uses.findIndex(({ span }) => span.start >= start && span.end <= end);
    if (place >= 0) choose(place);
  }, [current, output]);
  useEffect(
    () => () => {
      related.value = null;
    },
    [],
  );

  const found = uses.findIndex(({ span }) => span.start === chosen);
  const place =
    found >= 0
      ? found
      : Math.max(
          0,
          uses.findIndex(({ environment }) => environment),
        );
  const select = (next: number) => {
    const name = uses[next];
    choose(next);
    if (name && output) related.value = rangeOf(output.file, name.span);
  };
  const focus = current && current.tab === output?.file ? current.step.line : cursor.value.line;
  return (
    <div class="filling">
      {current?.access && <AtRunTime step={current.access} />}
      <Problem problem={problem} />
      {output && (
        <>
          <h2 class="eyebrow">{output.file}, as the compiler reads it</h2>
          <Rewritten
            output={output}
            selected={uses[place]}
            line={focus}
            onSelect={(name) => select(uses.indexOf(name))}
          />
          {uses.length > 0 && (
            <Decision output={output} names={uses} place={place} onMove={select} />
          )}
        </>
      )}
    </div>
  );
}
