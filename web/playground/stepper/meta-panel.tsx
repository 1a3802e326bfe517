// Draws one operation's way through tables and their metatables.

import { type MetaStep, type RawStep, type Seen, showValue } from "lunette";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Dispatch } from "../../worker/stepper/messages.ts";
import { reveal } from "../ui/scroll.ts";
import { isAccess, isOperator, operationText, outcomeOf, rawText } from "./meta-text.ts";
import { Box, Empty, keyOf, type Mark, Sentence, Value, When } from "./parts.tsx";
import { view } from "./session.ts";

type Phase = "past" | "current" | "future";

const NIL: Seen = { type: "nil" };

function Pair(props: {
  left: ComponentChildren;
  right: ComponentChildren;
  label: string;
  tone?: string;
}): JSX.Element {
  return (
    <div class="pair">
      {props.left}
      <div class={`arrow ${props.tone ?? ""}`}>
        <span>{props.label}</span>
      </div>
      {props.right}
    </div>
  );
}

function Metatable(props: { of: Seen; value?: Seen; mark?: Mark }): JSX.Element {
  const { of: owner, value, mark } = props;
  if (!value) return <div class="box absent">no metatable</div>;
  const isOwn = owner.type === "table" || owner.type === "userdata";
  const whose = isOwn ? `of ${showValue(owner, 16)}` : `of all ${owner.type}s`;
  const caption = value.name === undefined ? whose : "as metatable";
  return <Box value={value} title="metatable" caption={caption} mark={mark} />;
}

function roleOf(hop: MetaStep): string | undefined {
  if (!isOperator(hop) || hop.skipped) return undefined;
  return (
    /^__l[te]$/.test(hop.event)
      ? ["first operand", "second operand"]
      : ["left operand", "right operand"]
  )[hop.hop];
}

/** A class is often its instances' metatable too, and then it is drawn twice. */
const repeatOf = (hop: MetaStep | undefined): string | undefined =>
  hop?.handler === "table" && hop.target.id === hop.metatable?.id ? "the same table" : undefined;

/** A table that lacks the key, its metatable, and the way on from there. */
function Hop({
  hop,
  phase,
  caption,
}: {
  hop: MetaStep;
  phase: Phase;
  caption?: string;
}): JSX.Element {
  const isSeen = phase !== "future";
  const lookup = isSeen && isAccess(hop) && hop.object.type === "table";
  const has = hop.handler !== "none";
  const asked = {
    key: keyOf(hop.event),
    value: has ? hop.target : undefined,
    tone: has ? "followed" : "miss",
  } as const;
  const mark = isSeen && !hop.skipped ? asked : undefined;
  return (
    <div class={`hop ${phase}`}>
      <Pair
        left={
          <Box
            value={hop.object}
            caption={roleOf(hop) ?? caption}
            mark={lookup ? { key: hop.other ?? NIL, tone: "miss" } : undefined}
          />
        }
        label={hop.skipped ? "not asked" : "metatable"}
        tone={hop.skipped && "bypassed"}
        right={<Metatable of={hop.object} value={hop.metatable} mark={mark} />}
      />
      {has && !hop.deferred && hop.handler !== "value" && (
        <div class="elbow">
          <i />
          <span>
            {hop.handler === "function" || !(isAccess(hop) || hop.event === "__call")
              ? "call"
              : "follow"}{" "}
            <code>{hop.event}</code>
          </span>
        </div>
      )}
      {!has && isOperator(hop) && hop.hop === 0 && !hop.skipped && (
        <div class="drop">
          <i />
          <span>try the other operand</span>
        </div>
      )}
    </div>
  );
}

function handlerArguments(hop: MetaStep): Seen[] {
  const { object, other = NIL, value = NIL } = hop;
  if (hop.event === "__newindex") return [object, other, value];
  if (isOperator(hop)) return hop.hop === 0 ? [object, other] : [other, object];
  return hop.event === "__index" || other.type !== "nil" ? [object, other] : [object];
}

/** Where the last hop leads: the table that has the key, or the handler. */
function Destination({
  dispatch,
  last,
}: {
  dispatch: Dispatch;
  last: MetaStep;
}): JSX.Element | null {
  if (last.cycle) {
    return (
      <div class="box cycle">
        <div class="box-title">
          ↻ {last.cycle === "tables" ? "A ring of tables" : "A metamethod that triggers itself"}
        </div>
        <div class="box-row">
          {last.cycle === "tables" ? (
            <span>
              on to <Value value={last.target} /> again
            </span>
          ) : (
            <span>
              <code>{last.event}</code> → <code>{operationText(last)}</code> →{" "}
              <code>{last.event}</code> → …
            </span>
          )}
        </div>
        {dispatch.folded > 0 && (
          <div class="box-row muted">
            {dispatch.folded.toLocaleString("en")} more steps of it are folded away.
          </div>
        )}
      </div>
    );
  }
  if (last.found) {
    const value = last.event === "__index" ? last.found : last.value;
    return (
      <Box
        value={last.target}
        caption={repeatOf(last)}
        mark={{ key: last.other ?? NIL, value, tone: "hit" }}
      />
    );
  }
  if (last.handler !== "function" || last.deferred || last.event === "__metatable") return null;
  const given = handlerArguments(last).map((value) => showValue(value, 16));
  return (
    <div class="box">
      <div class="box-title">
        <code>
          {last.event}({[...given, ...(last.event === "__call" ? ["..."] : [])].join(", ")})
        </code>
      </div>
      <div class="box-row muted">
        {last.target.line === undefined
          ? "a built-in function"
          : `the function on line ${last.target.line}`}
      </div>
    </div>
  );
}

function DispatchDiagram({
  dispatch,
  index,
}: {
  dispatch: Dispatch;
  index: number;
}): JSX.Element | null {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => reveal(root.current?.closest(".panel"), ".current"), [index]);
  const { hops } = dispatch;
  const [first, last] = [hops[0], hops.at(-1)];
  if (!first || !last) return null;
  const phaseOf = (hop: MetaStep): Phase =>
    hop.index > index ? "future" : hop.index < index ? "past" : "current";
  const outcome = last.index <= index && outcomeOf(dispatch, first, last);
  const leadsOn = last.handler === "table" && !last.found && !last.cycle && isAccess(last);
  return (
    <div class="diagram" ref={root}>
      <When shown={hops.findLast((hop) => hop.index <= index) ?? first}>
        <code>{operationText(first)}</code>
      </When>
      {first.hop > 0 && isAccess(first) && (
        <p class="muted">{first.hop} earlier hops are not drawn.</p>
      )}
      {hops.map((hop, place) => (
        <Hop key={hop.index} hop={hop} phase={phaseOf(hop)} caption={repeatOf(hops[place - 1])} />
      ))}
      <div class={`hop end ${phaseOf(last)}`}>
        {leadsOn || (last.index > index && last.found) ? (
          <Box value={last.target} />
        ) : (
          <Destination dispatch={dispatch} last={last} />
        )}
        {outcome && (
          <p class={`outcome ${outcome.tone}`}>
            <Sentence text={outcome.text} />
          </p>
        )}
      </div>
    </div>
  );
}

function RawDiagram({ step, index }: { step: RawStep; index: number }): JSX.Element {
  const [, key = NIL, stored] = step.arguments;
  const [result = NIL, second] = step.values;
  const field = { rawget: [key, result], rawset: [key, stored], next: [result, second] }[
    step.operation as string
  ];
  const isThere = field?.[1] !== undefined && field[1].type !== "nil";
  const mark =
    field?.[0] && field[0].type !== "nil"
      ? ({
          key: field[0],
          value: isThere ? field[1] : undefined,
          tone: isThere ? "hit" : "miss",
        } as const)
      : undefined;
  return (
    <div class="diagram">
      <When shown={step}>
        <code>{rawText(step)}</code>
      </When>
      <div class={`hop ${step.index === index ? "current" : "past"}`}>
        <Pair
          left={<Box value={step.object} mark={mark} />}
          label="not asked"
          tone="bypassed"
          right={
            <div class="hop future">
              <Metatable of={step.object} value={step.metatable} />
            </div>
          }
        />
      </div>
      <p class="outcome">
        <Sentence
          text={`\`${step.operation}\` sees only what the value itself holds, so ${step.bypassed ? `its \`${step.event}\` is bypassed` : "no metamethod can interfere"}.`}
        />
      </p>
    </div>
  );
}

export function MetaPanel(): JSX.Element {
  const { dispatch, step } = view.value ?? {};
  if (!dispatch || !step) {
    return (
      <Empty
        title="What Lua does when a table has no answer"
        topic="meta"
        invitation="Go to the next use of a metatable"
      >
        When a field is missing, or an operator meets a table, Lua asks the table's{" "}
        <em>metatable</em> what to do. This panel draws each table that it visits, one hop at a
        time.
      </Empty>
    );
  }
  return "hops" in dispatch ? (
    <DispatchDiagram dispatch={dispatch} index={step.index} />
  ) : (
    <RawDiagram step={dispatch} index={step.index} />
  );
}
