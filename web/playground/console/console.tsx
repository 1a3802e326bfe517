import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Entry } from "../../worker/messages.ts";
import { Code } from "../editor/code.tsx";
import { activity, answer, run, summary } from "../runtime/run.ts";
import { emptyTranscript, extend, outputAtStep, transcript } from "../state/console.ts";
import { changeProject } from "../state/project.ts";
import { IconButton } from "../ui/icon.tsx";
import { ErrorReport } from "./error.tsx";
import { mountPrompt } from "./prompt.ts";
import { Value } from "./value.tsx";

/** Past this many characters, the browser lays out only the blocks that are in sight. */
const LONG_OUTPUT = 100_000;

const shown = computed(() =>
  outputAtStep.value ? extend(emptyTranscript, outputAtStep.value) : transcript.value,
);

function draw(entry: Entry): JSX.Element {
  switch (entry.kind) {
    case "code":
      return (
        <div class="code">
          <Code source={entry.text} />
        </div>
      );
    case "values":
      return (
        <div class="values">
          {entry.values.map((value, index) => (
            <Value key={index} value={value} />
          ))}
        </div>
      );
    case "error":
      return <ErrorReport {...entry} />;
    case "worksIn": {
      const { version } = entry;
      const retry = (): void => {
        changeProject({ version });
        void run();
      };
      return (
        <div class="note row">
          Under Lua {version}, this program runs to its end.
          <button type="button" class="button small" onClick={retry}>
            Switch to {version}
          </button>
        </div>
      );
    }
    default:
      return <span class={entry.kind}>{entry.text}</span>;
  }
}

const Line = ({ entry }: { entry: Entry }): JSX.Element => useMemo(() => draw(entry), [entry]);

function Log(): JSX.Element {
  const { entries, dropped } = shown.value;
  const scroller = useRef<HTMLDivElement>(null);
  const lastTyped = entries.findLast(({ kind }) => kind === "code" || kind === "typed");
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [lastTyped]);
  const size = entries.reduce((sum, entry) => sum + ("text" in entry ? entry.text.length : 0), 0);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div class="log" role="log" aria-label="Console" tabIndex={0} ref={scroller}>
      <div class={size > LONG_OUTPUT ? "lines long" : "lines"}>
        {dropped > 0 && <span class="note">Earlier output was dropped.</span>}
        {entries.map((entry, index) => (
          <Line key={dropped + index} entry={entry} />
        ))}
      </div>
    </div>
  );
}

function Prompt(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mountPrompt(host.current as HTMLElement), []);
  const reading = activity.value === "reading";
  return (
    <div class={reading ? "prompt reading" : "prompt"}>
      <span class={reading ? "chip" : "mono muted"}>{reading ? "io.read" : ">"}</span>
      <div class="grow" ref={host} />
      {reading && (
        <button type="button" class="button small" onClick={() => answer(null)}>
          End input
        </button>
      )}
    </div>
  );
}

function Status(): JSX.Element {
  const busy = { idle: undefined, running: "Running", reading: "Waiting for input" }[
    activity.value
  ];
  return (
    <span class={busy ? "status busy" : "status"} role="status">
      {outputAtStep.value ? "Output up to this step" : (busy ?? summary.value)}
    </span>
  );
}

function clear(): void {
  transcript.value = emptyTranscript;
}

export function Console(): JSX.Element {
  return (
    <div class="console">
      <div class="pane-head">
        <h2 class="eyebrow grow">Console</h2>
        <Status />
        {!outputAtStep.value && (
          <IconButton small icon="clear" label="Clear the console" onClick={clear} />
        )}
      </div>
      <Log />
      <Prompt />
    </div>
  );
}
