import { signal } from "@preact/signals";
import { BLOCK_SIZE, type Entry, KEPT_BLOCKS } from "../../worker/messages.ts";

export interface Transcript {
  entries: readonly Entry[];
  /** How many entries have been dropped from the start. */
  dropped: number;
}

export const emptyTranscript: Transcript = { entries: [], dropped: 0 };

/** What the last run and the prompt have shown. */
export const transcript = signal(emptyTranscript);

/** While this is set, the console shows it in place of the transcript. */
export const outputAtStep = signal<readonly Entry[] | null>(null);

/** Cuts text into blocks that end at a line's end where they can. */
function* blocksOf(text: string): Iterable<string> {
  for (let start = 0; start < text.length;) {
    let block = text.slice(start, start + BLOCK_SIZE);
    if (start + BLOCK_SIZE < text.length) {
      block = block.slice(0, block.lastIndexOf("\n") + 1) || block.replace(/[\ud800-\udbff]$/, "");
    }
    yield block;
    start += block.length;
  }
}

/** Output is held in blocks, so that more of it redraws only the last one. */
export function extend(before: Transcript, additions: readonly Entry[]): Transcript {
  const entries = [...before.entries];
  for (const entry of additions) {
    if (entry.kind !== "stdout" && entry.kind !== "stderr") {
      entries.push(entry);
      continue;
    }
    const last = entries.at(-1);
    const continued = last?.kind === entry.kind ? last.text : "";
    if (continued) entries.pop();
    for (const text of blocksOf(continued + entry.text)) entries.push({ kind: entry.kind, text });
  }
  const excess = Math.max(0, entries.length - KEPT_BLOCKS);
  return { entries: entries.slice(excess), dropped: before.dropped + excess };
}

export function show(...entries: Entry[]): void {
  transcript.value = extend(transcript.peek(), entries);
}
