// Keeps up with what the compiler makes of the file in the editor.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Compiled, Listings } from "../../worker/stepper/messages.ts";
import { isLua } from "../files/paths.ts";
import { decode } from "../files/text.ts";
import { stepWorker } from "../runtime/client.ts";
import { activeFile, project, readFile } from "../state/project.ts";
import { cursor } from "../state/view.ts";
import { view } from "./session.ts";

export type Output<Listing extends keyof Listings = "env"> = Listings[Listing] & { file: string };

interface Answer<Listing extends keyof Listings> {
  output?: Output<Listing>;
  /** Why there is no output, or only that of the text's last good form. */
  problem?: string;
}

/** A file is listed in stretches of this many characters: the reader's, and one to each side. */
const STRETCH = 20_000;

/** A longer file waits for a longer pause in the typing. */
const delayFor = (source: string): number => Math.min(source.length / 500, 400);

export function useCompiled<Listing extends keyof Listings>(listing: Listing): Answer<Listing> {
  const [file, { version, files }, current] = [activeFile.value, project.value, view.value];
  const content = readFile(file) ?? "";
  const offset = current?.tab === file ? current.step.span.start : cursor.value.offset;
  const stretch = Math.floor(offset / STRETCH);
  const [answer, setAnswer] = useState<Answer<Listing>>({});
  useEffect(() => {
    if (files.has(file) && !isLua(file))
      return setAnswer({ problem: `${file} is not a Lua file.` });
    let isWanted = true;
    const source = decode(content);
    const near = { start: Math.max(0, stretch - 1) * STRETCH, end: (stretch + 2) * STRETCH };
    async function ask(): Promise<void> {
      const compiled = await stepWorker
        .call<Compiled>((worker) => worker.compile(listing, source, version, near))
        .catch(() => undefined);
      if (!isWanted || !compiled) return;
      if (!("problem" in compiled))
        return setAnswer({ output: { ...(compiled as Listings[Listing]), file } });
      const { line, message } = compiled.problem;
      setAnswer(({ output }) => ({
        output: output?.file === file ? output : undefined,
        problem: `This waits until line ${line} compiles: ${message}`,
      }));
    }
    const timer = setTimeout(ask, answer.output?.file === file ? delayFor(source) : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [file, content, version, stretch]);
  return answer;
}

export function Problem({ problem }: { problem?: string }): JSX.Element | null {
  return problem ? <p class="outcome miss">{problem}</p> : null;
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
