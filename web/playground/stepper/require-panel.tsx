// Lists what one call of `require` has tried so far.

import { type RequireStep, type SearchStep, showValue } from "lunette";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { reveal } from "../ui/scroll.ts";
import { Empty, Value, When } from "./parts.tsx";
import { view } from "./session.ts";

type Attempt = SearchStep | RequireStep;

const HEADINGS: Record<string, [title: string, source?: string]> = {
  cache: ["Is it loaded already?"],
  preload: ["The preload searcher"],
  lua: ["The Lua searcher", "package.path"],
  c: ["The C searcher", "package.cpath"],
  "all-in-one": ["The all-in-one searcher, for the name's first part", "package.cpath"],
  custom: ["A searcher that the program added"],
  searchpath: ["package.searchpath"],
  loader: ["Call the loader"],
  done: ["Keep the result"],
};

const stageOf = (attempt: Attempt): string =>
  attempt.kind === "search" ? attempt.searcher : attempt.phase;

/** The path, with what took the place of each `?` marked. */
function Filled({ template = "", path = "" }: SearchStep): JSX.Element {
  const parts = template.split("?");
  const length = (path.length - parts.join("").length) / (parts.length - 1);
  const name = path.slice(parts[0]?.length).slice(0, length);
  if (parts.join(name) !== path) return <>{path}</>;
  return (
    <>
      {parts.flatMap((part, index) => (index ? [<mark key={index}>{name}</mark>, part] : [part]))}
    </>
  );
}

function row(attempt: Attempt): [what: ComponentChildren, verdict: ComponentChildren] {
  const name = showValue({ type: "string", text: attempt.module });
  if (attempt.kind === "require") {
    if (attempt.phase === "loader") return [`loader(${name}, ${showValue(attempt.value, 80)})`, ""];
    return [
      `package.loaded[${name}]`,
      attempt.found ? <Value value={attempt.value} /> : "not there",
    ];
  }
  if (attempt.symbol)
    return [attempt.symbol, attempt.found ? "in the library" : "no such function"];
  if (attempt.path)
    return [<Filled key="path" {...attempt} />, attempt.found ? "found" : "no file"];
  const what = attempt.searcher === "preload" ? `package.preload[${name}]` : `searcher(${name})`;
  return [what, attempt.found ? "a loader" : "not there"];
}

function Row({ attempt, isCurrent }: { attempt: Attempt; isCurrent: boolean }): JSX.Element {
  const [what, verdict] = row(attempt);
  const isLoader = stageOf(attempt) === "loader";
  const { template, shadows = [] } = attempt.kind === "search" ? attempt : {};
  return (
    <li class={`attempt ${attempt.found ? "hit" : "miss"} ${isCurrent ? "current" : ""}`}>
      <span class="sign" aria-hidden="true">
        {isLoader ? "→" : attempt.found ? "✓" : "✕"}
      </span>
      <div class="grow">
        <code>{what}</code>
        {template && (isCurrent || attempt.found) && (
          <div class="muted">
            from the template <code>{template}</code>
          </div>
        )}
        {shadows.map((path) => (
          <div key={path} class="shadowed">
            It hides <code>{path}</code>, which a later template would have found.
          </div>
        ))}
      </div>
      <span class="verdict">{verdict}</span>
    </li>
  );
}

export function RequirePanel(): JSX.Element {
  const { search: attempts = [], step } = view.value ?? {};
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => reveal(list.current?.closest(".panel"), ".current"), [step]);
  const last = attempts.at(-1);
  if (!last) {
    return (
      <Empty
        title="Where require looks for a module"
        topic="require"
        invitation="Go to the next require"
      >
        First in <code>package.loaded</code>, then with each searcher, trying one file name after
        another. This panel lists every attempt, and the one that wins.
      </Empty>
    );
  }
  const stages: Attempt[][] = [];
  for (const attempt of attempts) {
    const stage = stages.at(-1);
    if (stage?.[0] && stageOf(stage[0]) === stageOf(attempt)) stage.push(attempt);
    else stages.push([attempt]);
  }
  const call =
    attempts[0]?.kind === "search" && stageOf(last) === "searchpath"
      ? "package.searchpath"
      : "require";
  return (
    <>
      <When shown={last}>
        <code>
          {call} {showValue({ type: "string", text: last.module })}
        </code>
      </When>
      <ol class="stages" ref={list}>
        {stages.map((stage) => {
          const first = stage[0] as Attempt;
          const [title, source] = HEADINGS[stageOf(first)] ?? [];
          return (
            <li key={first.index}>
              <h3>{title}</h3>
              {source && (
                <p class="muted">
                  Each template in <code>{source}</code> gets the name in place of <code>?</code>
                  {first.module.includes(".") && stageOf(first) !== "all-in-one" && (
                    <>
                      , with <code>/</code> for each dot
                    </>
                  )}
                  .
                </p>
              )}
              <ul>
                {stage.map((attempt) => (
                  <Row
                    key={attempt.index}
                    attempt={attempt}
                    isCurrent={attempt.index === step?.index}
                  />
                ))}
              </ul>
            </li>
          );
        })}
      </ol>
    </>
  );
}
