import type { Compilation } from "lunette";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { decode } from "../files/text.ts";
import { luaWorker } from "../runtime/client.ts";
import { activity } from "../runtime/run.ts";
import { reportProblem } from "../state/notices.ts";
import { findFile, readFile } from "../state/project.ts";
import { jump, openings, related, type SourceRange } from "../state/view.ts";
import { Empty } from "../stepper/parts.tsx";
import { exitReasons, fates } from "./words.ts";
import "./compiled.css";

const LONGEST_LISTING = 200_000;

const EXAMPLE = `local function sum(list)
  local total = 0
  for i = 1, #list do total = total + list[i] end
  return total
end

local list = {}
for i = 1, 1000 do list[i] = i end
for _ = 1, 1000 do sum(list) end

-- The code made for integers does not fit any more.
list[500] = 0.5
for _ = 1, 1000 do sum(list) end
print(sum(list))
`;

const tabOf = ({ file }: Compilation): string => findFile(file) ?? file;

const linesOf = (compilation: Compilation): string[] =>
  decode(readFile(tabOf(compilation)) ?? "").split("\n");

function rangeOf(compilation: Compilation): SourceRange {
  const lines = linesOf(compilation);
  const endOf = (line: number): number => lines.slice(0, line).join("\n").length;
  const { firstLine, lastLine } = compilation;
  const from = firstLine > 1 ? endOf(firstLine - 1) + 1 : 0;
  return { file: tabOf(compilation), from, to: endOf(lastLine) };
}

function Listing({ wasm }: { wasm: Uint8Array }): JSX.Element {
  const [text, setText] = useState("");
  useEffect(() => {
    import("./disassemble.ts")
      .then(({ disassemble }) => setText(disassemble(wasm)))
      .catch(reportProblem);
  }, [wasm]);
  return (
    <>
      <h3 class="eyebrow">WebAssembly · {wasm.length.toLocaleString("en")} bytes</h3>
      <pre class="snippet">
        {text.length > LONGEST_LISTING ? `${text.slice(0, LONGEST_LISTING)}\n…` : text}
      </pre>
    </>
  );
}

function Details({ compilation }: { compilation: Compilation }): JSX.Element {
  const { fate, exits, wasm, firstLine } = compilation;
  useEffect(() => {
    jump.value = { file: tabOf(compilation), line: firstLine, keepsFocus: true };
    related.value = rangeOf(compilation);
    return () => {
      related.value = null;
    };
  }, [compilation]);
  return (
    <div class="compilation-details">
      <p>{fates[fate].text}</p>
      {exits.length > 0 && <h3 class="eyebrow">Where it went back to the interpreter</h3>}
      {exits
        .toSorted((a, b) => b.times - a.times)
        .map(({ line, instruction, reason, times }, index) => (
          <p key={index} class="compilation-exit">
            <span>
              {line > 0 && <b>Line {line}. </b>}
              {exitReasons[reason]}
            </span>
            <span class="muted">
              {instruction} × {times.toLocaleString("en")}
            </span>
          </p>
        ))}
      {wasm.length > 0 && <Listing wasm={wasm} />}
    </div>
  );
}

function Item({ compilation }: { compilation: Compilation }): JSX.Element {
  const [open, setOpen] = useState(false);
  const { kind, firstLine, fate } = compilation;
  return (
    <details name="compilation" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code class="grow ellipsis">
          {linesOf(compilation)[firstLine - 1]?.trim().slice(0, 100) || kind}
        </code>
        <span class="muted ellipsis">
          {tabOf(compilation)}:{firstLine}
        </span>
        <span class={`chip ${fates[fate].label}`}>{fates[fate].label}</span>
      </summary>
      {open && <Details compilation={compilation} />}
    </details>
  );
}

/** What the compiled tier made of the last run. */
export function CompiledPanel(): JSX.Element {
  const [compilations, setCompilations] = useState<Compilation[]>([]);
  const isIdle = activity.value === "idle";
  useEffect(() => {
    setCompilations([]);
    if (isIdle) luaWorker.call((worker) => worker.compilations()).then(setCompilations, () => {});
  }, [isIdle, openings.value]);

  if (compilations.length === 0) {
    return (
      <Empty title={isIdle ? "Nothing has been compiled" : "The list appears when the run ends"}>
        Lua starts in an interpreter. A function or loop that runs many times is turned into
        WebAssembly as it goes. Run a program that works hard, such as{" "}
        <a href={`#code=${encodeURIComponent(EXAMPLE)}`}>this one</a>, to see what was made of it.
      </Empty>
    );
  }
  return (
    <div class="compilations">
      <p class="muted">What the last run compiled, in order. Open one to see its code.</p>
      {compilations.map((compilation, index) => (
        <Item key={index} compilation={compilation} />
      ))}
    </div>
  );
}
