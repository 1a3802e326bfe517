// Turns the tracer's records into steps.

import { Lines } from "./lines.ts";
import { remedies } from "./meta-sentences.ts";
import { sentence } from "./sentences.ts";
import type { Chunk, MetaStep, Outline, Seen, Step, StepKind, Written } from "./types.ts";

/** In the order of the tracer's `Kind`. */
const KINDS: readonly StepKind[] = [
  "line",
  "call",
  "return",
  "output",
  "error",
  "load",
  "env",
  "meta",
  "raw",
  "search",
  "require",
];
const QUIET = 1 << 8;
const FOLDED = 1 << 9;

/** A step's outline is its kind and marks, chunk, line, depth and tick. */
export const OUTLINE_SIZE = 5;
export const TICK = 4;

/** What a stretch of a traced run has produced. */
export interface Batch {
  outlines: Uint32Array;
  /** Both count from the start of the run. */
  ticks: number;
  steps: number;
  chunks: Chunk[];
  /** The rest of each step that was asked for in full. */
  details: object[];
  output: Written[];
}

export function outlineAt(numbers: Uint32Array, place: number, index: number): Outline {
  const base = place * OUTLINE_SIZE;
  const marks = numbers[base] as number;
  return {
    index,
    kind: KINDS[marks & 0xff] as StepKind,
    chunk: numbers[base + 1] as number,
    line: numbers[base + 2] as number,
    depth: numbers[base + 3] as number,
    quiet: (marks & QUIET) !== 0,
    folded: (marks & FOLDED) !== 0,
  };
}

function handlerKind({ type }: Seen): MetaStep["handler"] {
  if (type === "nil") return "none";
  return type === "table" || type === "function" ? type : "value";
}

/** The chunks of one run, which its steps refer to by number. */
export class Sources {
  readonly chunks: Chunk[] = [];
  readonly #lines = new Map<Chunk, Lines>();

  add(chunks: Chunk[]): void {
    for (const chunk of chunks) {
      // Messages shorten a long path, but a viewer needs all of it.
      if (chunk.name.startsWith("@")) chunk.file = chunk.name.slice(1);
      this.chunks[chunk.id] ??= chunk;
    }
  }

  step(outline: Outline, detail: object): Step {
    const chunk = this.chunks[outline.chunk] as Chunk;
    const step = Object.assign(outline, { file: chunk.file, function: 0, pc: 0 }, detail) as Step;
    step.span ??= this.#linesOf(chunk).span(step.line);
    if (step.kind === "load") step.loaded = this.chunks[step.loaded as unknown as number] as Chunk;
    if (step.kind === "meta") {
      step.handler = handlerKind(step.target);
      step.hop ??= 0;
      step.start ??= step.index;
      if (step.cycle === "function" && step.event in remedies) step.remedy = remedies[step.event];
    }
    step.text = sentence(step, chunk.source);
    return step;
  }

  #linesOf(chunk: Chunk): Lines {
    const lines = this.#lines.get(chunk) ?? new Lines(chunk.source);
    this.#lines.set(chunk, lines);
    return lines;
  }
}
