// Keeps up with what the compiler makes of the file in the editor.

import type { SyntaxProblem } from "lunette";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Compiled } from "../../worker/stepper/messages.ts";
import { decode } from "../files/text.ts";
import { stepWorker } from "../runtime/client.ts";
import { activeFile, project, readFile } from "../state/project.ts";

export type Output = Exclude<Compiled, { problem: SyntaxProblem }> & { file: string };

/** A longer file waits for a longer pause in the typing. */
const delayFor = (source: string): number => Math.min(source.length / 500, 400);

/** While the text has an error, the output is that of its last good form. */
export function useCompiled(): { output?: Output; problem?: SyntaxProblem } {
  const [file, { version }] = [activeFile.value, project.value];
  const source = decode(readFile(file) ?? "");
  const [state, setState] = useState<{ output?: Output; problem?: SyntaxProblem }>({});
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(
      async () => {
        const compiled = await stepWorker
          .call<Compiled>((worker) => worker.compile(source, version))
          .catch(() => undefined);
        if (!isWanted || !compiled) return;
        setState(({ output }) =>
          "problem" in compiled
            ? { ...compiled, output: output?.file === file ? output : undefined }
            : { output: { ...compiled, file } },
        );
      },
      state.output?.file === file ? delayFor(source) : 0,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [file, source, version]);
  return state;
}

export function Problem({ problem }: { problem?: SyntaxProblem }): JSX.Element | null {
  if (!problem) return null;
  return (
    <p class="outcome miss">
      This waits until line {problem.line} compiles: {problem.message}
    </p>
  );
}

const PAGE = 150;

/** The part of a long list that is drawn: a few pages round the item in focus. */
export function pageAround(focus: number, length: number): [from: number, to: number] {
  const from = Math.max(0, (Math.floor(focus / PAGE) - 1) * PAGE);
  return [from, Math.min(length, from + 3 * PAGE)];
}

export function Omitted({ count, what }: { count: number; what: string }): JSX.Element | null {
  if (count <= 0) return null;
  return (
    <p class="muted">
      {count.toLocaleString("en")} more {what}: move the cursor there to see them.
    </p>
  );
}

/** Scrolls a panel's own list, and nothing around it. */
export function reveal(list: HTMLElement | null, selector: string): void {
  const item = list?.querySelector(selector)?.getBoundingClientRect();
  if (!list || !item) return;
  const { top, bottom, height } = list.getBoundingClientRect();
  if (item.top < top || item.bottom > bottom) list.scrollTop += item.top - top - height / 2;
}
