// The sentence for the current step, the timeline, and the longer moves.

import type { StepKind } from "lunette";
import type { JSX } from "preact";
import type { Topic, View } from "../../worker/stepper/messages.ts";
import { consoleInFront, narrow, type PanelId, panel } from "../state/view.ts";
import { Icon } from "../ui/icon.tsx";
import { Sentence } from "./parts.tsx";
import { filter, move, provideInput, view } from "./session.ts";

interface Group {
  title: string;
  kinds: readonly StepKind[];
  panel: PanelId;
}

const GROUPS: readonly Group[] = [
  { title: "Lines", kinds: ["line"], panel: "variables" },
  { title: "Calls", kinds: ["call", "return"], panel: "variables" },
  { title: "_ENV", kinds: ["env", "load"], panel: "env" },
  { title: "Metatables", kinds: ["meta", "raw"], panel: "meta" },
  { title: "Modules", kinds: ["require", "search"], panel: "require" },
  { title: "Output", kinds: ["output"], panel: "variables" },
];

const MOVES = [
  [
    "reverse",
    "Reverse",
    "To the previous breakpoint, or the start (Shift+F8)",
    "M3.5 3v10M12.5 3.5v9L6 8z",
  ],
  [
    "over",
    "Over",
    "To the next line, without going into calls (F10)",
    "M2.5 9.5C3.5 3.5 11 3.5 13 9m.5-3.5V9.3H9.7M8 12.5v.1",
  ],
  [
    "out",
    "Out",
    "Until this function has returned (Shift+F11)",
    "M8 10V2.5M5 5.5l3-3 3 3M8 13.3v.1",
  ],
  ["continue", "Continue", "To the next breakpoint, or the end (F8)", "M12.5 3v10M3.5 3.5v9L10 8z"],
] as const;

function toggle({ kinds }: Group, isShown: boolean): void {
  const others = filter.value.hidden.filter((kind) => !kinds.includes(kind));
  filter.value = { ...filter.value, hidden: isShown ? others : [...others, ...kinds] };
}

function Filters(): JSX.Element {
  const { hidden, showsQuiet } = filter.value;
  return (
    <details class="filters">
      <summary class="button small">
        <Icon name="sliders" />
        <span class="label">Filter</span>
      </summary>
      <fieldset>
        <legend class="eyebrow">Pause at</legend>
        {GROUPS.map((group) => (
          <label key={group.title}>
            <input
              type="checkbox"
              checked={!hidden.includes(group.kinds[0] as StepKind)}
              onChange={({ currentTarget }) => toggle(group, currentTarget.checked)}
            />
            {group.title}
          </label>
        ))}
        <label class="apart">
          <input
            type="checkbox"
            checked={showsQuiet}
            onChange={({ currentTarget }) => {
              filter.value = { hidden, showsQuiet: currentTarget.checked };
            }}
          />
          <span>
            Routine work, such as looking up <code>print</code>
          </span>
        </label>
      </fieldset>
    </details>
  );
}

function InputForm(): JSX.Element {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void provideInput(`${new FormData(event.target as HTMLFormElement).get("line")}\n`);
  };
  return (
    <form class="row" onSubmit={submit}>
      <input
        class="field grow mono"
        name="line"
        aria-label="A line for io.read"
        placeholder="The program is waiting for a line of input"
        autocomplete="off"
      />
      <button type="submit" class="button">
        Send
      </button>
      <button type="button" class="button quiet" onClick={() => provideInput(null)}>
        End of input
      </button>
    </form>
  );
}

const LACKS: Record<Topic, string> = {
  env: "uses no global of its own",
  meta: "asks no metatable",
  require: "requires no module",
  audit: "loads no chunk",
};

function remark({ isLast, isCutShort, lacks, status }: View): string | undefined {
  if (lacks)
    return `${status === "finished" ? "This" : "As far as it has run, this"} program ${LACKS[lacks]}.`;
  if (isCutShort) return "The program has not ended: it may be endless.";
  if (!isLast) return undefined;
  if (status === "full") return "No more steps can be recorded.";
  return status === "finished" ? "The program has finished." : undefined;
}

export function StepBar(): JSX.Element | null {
  const current = view.value;
  if (!current) return null;
  const { step, length, status } = current;
  const group = GROUPS.find(({ kinds }) => kinds.includes(step.kind));
  const isInView =
    group?.panel === panel.value || (step.kind === "load" && panel.value === "audit");
  const isCovered = narrow.value && consoleInFront.value;
  const hasOwnPanel = group && group.panel !== "variables" && (!isInView || isCovered);
  const position = `${(step.index + 1).toLocaleString("en")} of ${length.toLocaleString("en")}${status === "running" ? "+" : ""}`;
  const open = () => {
    panel.value = group?.panel ?? "variables";
    consoleInFront.value = false;
  };
  return (
    <section class="card step-bar" aria-label="Stepper" data-kind={step.kind}>
      <div class="step-text">
        <p role="status">
          <Sentence text={step.text} /> <strong class="muted">{remark(current)}</strong>
        </p>
        {hasOwnPanel && (
          <button type="button" class="link" onClick={open}>
            Show me
          </button>
        )}
      </div>
      {current.isLast && status === "waiting" && <InputForm />}
      <div class="row takes-arrows">
        {MOVES.map(([action, title, hint, outline]) => (
          <button
            key={action}
            type="button"
            class="button small"
            title={hint}
            onClick={() => move({ action })}
          >
            <Icon outline={outline} />
            <span class="label">{title}</span>
          </button>
        ))}
        <input
          type="range"
          class="grow takes-arrows"
          aria-label="Timeline"
          aria-valuetext={position}
          max={length - 1}
          value={step.index}
          onInput={({ currentTarget }) =>
            move({ action: "go", index: currentTarget.valueAsNumber, isExact: false })
          }
        />
        <span class="muted position">{position}</span>
        <Filters />
      </div>
    </section>
  );
}
