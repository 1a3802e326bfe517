// Copies of a WebAssembly memory, which share the pages that did not change between them.

import type { Runtime } from "../runtime.ts";
import { PAGE_WORDS, type Page, Pages } from "./pages.ts";

const PAGE_BYTES = PAGE_WORDS * 4;
/** What a checkpoint takes for each page that it refers to. */
const REFERENCE_BYTES = 8;
/** Past the larger of these, checkpoints give way to the newest, which is kept whatever its size. */
const BUDGET_BYTES = 48 << 20;
const BUDGET_SHARE = 0.5;

export interface Checkpoint<Place> {
  place: Place;
  pages: Page[];
}

/** In order of their ticks. The first is never dropped. */
export class Checkpoints<Place extends { ticks: number }> {
  readonly #runtime: Runtime;
  readonly #start: number;
  readonly #all: Checkpoint<Place>[] = [];
  readonly #pages = new Pages();
  #references = 0;
  #furthest = 0;

  /** They hold the memory from `start` on. */
  constructor(runtime: Runtime, start: number) {
    this.#runtime = runtime;
    this.#start = start;
  }

  latest(test: (place: Place) => boolean): Checkpoint<Place> {
    return this.#all.findLast(({ place }) => test(place)) ?? (this.#all[0] as Checkpoint<Place>);
  }

  save(place: Place, end: number): void {
    const position = this.#all.findLastIndex((other) => other.place.ticks <= place.ticks) + 1;
    const [earlier, later] = [this.#all[position - 1]?.pages, this.#all[position]?.pages];
    const count = (end - this.#start) / PAGE_BYTES;
    const checkpoint: Checkpoint<Place> = { place, pages: new Array(count) };
    // Pages to share are claimed first, so that making room for the others does not free them.
    const fingerprints = new Float64Array(count);
    for (let index = 0; index < count; index++) {
      const fingerprint = this.#fingerprint(index);
      const page = earlier?.[index]?.fingerprint === fingerprint ? earlier[index] : later?.[index];
      if (page?.fingerprint === fingerprint) {
        page.users++;
        checkpoint.pages[index] = page;
      }
      fingerprints[index] = fingerprint;
    }
    this.#all.splice(position, 0, checkpoint);
    this.#references += count;
    this.#furthest = Math.max(this.#furthest, place.ticks);
    const budget = Math.max(BUDGET_BYTES, BUDGET_SHARE * end);
    for (let index = 0; index < count; index++) {
      if (checkpoint.pages[index]) continue;
      const fingerprint = fingerprints[index] as number;
      while (this.#bytes > budget && this.#all.length > 2) this.#dropOne(checkpoint);
      const older = [earlier?.[index], later?.[index]].find((page) => page?.users);
      checkpoint.pages[index] = this.#pages.copy(this.#view(index), fingerprint, older);
    }
  }

  restore({ pages }: Checkpoint<Place>): void {
    for (let index = 0; index < pages.length; index++) {
      const page = pages[index] as Page;
      if (this.#fingerprint(index) !== page.fingerprint) {
        this.#view(index).set(this.#pages.read(page));
      }
    }
  }

  get #bytes(): number {
    return this.#pages.bytes + this.#references * REFERENCE_BYTES;
  }

  #fingerprint(index: number): number {
    return this.#runtime.State.fingerprint(this.#start + index * PAGE_BYTES, PAGE_BYTES);
  }

  #view(index: number): Int32Array {
    const { buffer } = this.#runtime.memory;
    return new Int32Array(buffer, this.#start + index * PAGE_BYTES, PAGE_WORDS);
  }

  /** Gaps may widen with their distance from `focus`, where the reader is. */
  #dropOne(focus: Checkpoint<Place>): void {
    const ticksAt = (index: number) => this.#all[index]?.place.ticks ?? this.#furthest;
    let [chosen, least] = [0, Number.POSITIVE_INFINITY];
    for (let index = 1; index < this.#all.length; index++) {
      const gap = ticksAt(index + 1) - ticksAt(index - 1);
      const loss = gap / (1 + Math.abs(focus.place.ticks - ticksAt(index))) ** 0.15;
      if (this.#all[index] !== focus && loss < least) [chosen, least] = [index, loss];
    }
    const pages = this.#all.splice(chosen, 1)[0]?.pages ?? [];
    this.#references -= pages.length;
    for (const page of pages) this.#pages.release(page);
  }
}
