// The questions that the compiler asks of one name, in order.

import type { Span } from "lunette";
import type { ComponentChildren, JSX } from "preact";
import type { PlacedName } from "../../worker/stepper/messages.ts";
import { project } from "../state/project.ts";
import { jump, related } from "../state/view.ts";
import { Icon } from "../ui/icon.tsx";
import type { Output } from "./compiled.tsx";
import { rangeOf } from "./session.ts";

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

function Declared({
  output,
  span,
}: {
  output: Output;
  span: Span | undefined;
}): JSX.Element | null {
  if (!span) return null;
  const line = lineAt(output.source, span.start);
  const show = () => {
    related.value = rangeOf(output.file, span);
    jump.value = { file: output.file, line };
  };
  return (
    <>
      {" "}
      on{" "}
      <button type="button" class="link" onClick={show}>
        line {line}
      </button>
    </>
  );
}

function questions(
  output: Output,
  name: PlacedName,
): [question: ComponentChildren, answer?: ComponentChildren][] {
  const { scope, environment } = name;
  const declared = <Declared output={output} span={name.declaration} />;
  if (scope === "constant")
    return [["A local?", <>Yes, a constant{declared}: its value is written in.</>]];
  if (scope === "local") return [["A local?", <>Yes, declared{declared}.</>]];
  if (!environment) {
    const answer = name.declaration ? (
      <>Yes, a local{declared}, outside this function.</>
    ) : (
      "Yes, the one that every chunk is given."
    );
    return [["A local?"], ["An upvalue?", answer]];
  }
  const which =
    environment.binding === "upvalue" ? "The chunk's own upvalue" : `The ${environment.binding}`;
  const global: ReturnType<typeof questions> =
    project.value.version === "5.5"
      ? [
          [
            <>
              Declared <code>global</code>?
            </>,
            scope === "global" && <>Yes,{declared}.</>,
          ],
        ]
      : [];
  return [
    ["A local?"],
    ["An upvalue?"],
    ...global,
    [
      <>
        So it is a field of which <code>_ENV</code>?
      </>,
      <>
        <span class={`env-${environment.binding}`}>{which}</span>
        <Declared output={output} span={environment.declaration} />.
      </>,
    ],
  ];
}

interface Props {
  output: Output;
  names: PlacedName[];
  place: number;
  onMove(place: number): void;
}

export function Decision({ output, names, place, onMove }: Props): JSX.Element {
  const name = names[place] as PlacedName;
  const { environment, instruction } = name;
  const turn = (by: number) => () => onMove((place + by + names.length) % names.length);
  return (
    <section class="decision" aria-label="The compiler's decision">
      <div class="row">
        <h2 class="grow ellipsis">
          <code>{name.name}</code>
          {environment ? (
            <>
              {" "}
              becomes{" "}
              <code>
                <span class={`env-${environment.binding}`}>_ENV</span>.{name.name}
              </code>
            </>
          ) : (
            " stays as it is"
          )}
        </h2>
        <span class="muted">
          {output.uses.before + place + 1} of {output.uses.all}
        </span>
        <button type="button" class="button small" aria-label="Previous name" onClick={turn(-1)}>
          <Icon name="left" />
        </button>
        <button type="button" class="button small" aria-label="Next name" onClick={turn(1)}>
          <Icon name="right" />
        </button>
      </div>
      <dl aria-live="polite">
        {questions(output, name).map(([question, answer], index) => (
          <div key={index} class={answer ? "" : "muted"}>
            <dt>{question}</dt>
            <dd>{answer || "No."}</dd>
          </div>
        ))}
        {instruction && (
          <div>
            <dt>The instruction</dt>
            <dd>
              <code title={instruction.help}>
                {instruction.opcode} {instruction.operands}
              </code>
            </dd>
          </div>
        )}
      </dl>
    </section>
  );
}
