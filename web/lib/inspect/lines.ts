import type { Span } from "./types.ts";

/** The lines of a source, with Lua's idea of where one ends. */
export class Lines {
  readonly #source: string;
  readonly #starts: number[] = [0];
  readonly #spans: Span[] = [];

  constructor(source: string) {
    this.#source = source;
    for (const { 0: ending, index } of source.matchAll(/\r\n?|\n\r?/g)) {
      this.#starts.push(index + ending.length);
    }
  }

  /** Counts from 1. */
  at(offset: number): number {
    let [low, high] = [0, this.#starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#starts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Without the space around it. */
  span(line: number): Span {
    this.#spans[line] ??= this.#measure(line);
    return { ...this.#spans[line] };
  }

  #measure(line: number): Span {
    const from = this.#starts[line - 1] ?? 0;
    const text = this.#source.slice(from, this.#starts[line]).trimEnd();
    return { start: from + text.length - text.trimStart().length, end: from + text.length };
  }
}
