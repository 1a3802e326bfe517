// Copies of a WebAssembly memory, which share the pages that did not change between them.

const PAGE_WORDS = 2048;
const PAGE_BYTES = PAGE_WORDS * 4;
/** Past this, checkpoints give way to the newest, which is kept whatever its size. */
const BUDGET_BYTES = 88 << 20;

interface Page {
  words: Int32Array;
  users: number;
}

export interface Checkpoint<Place> {
  place: Place;
  pages: Page[];
}

function isSame(page: Int32Array, memory: Int32Array, start: number): boolean {
  const differs = (index: number) => (page[index] as number) ^ (memory[start + index] as number);
  for (let index = 0; index < PAGE_WORDS; index += 4) {
    if (differs(index) | differs(index + 1) | differs(index + 2) | differs(index + 3)) return false;
  }
  return true;
}

/** In order of their ticks. The first is never dropped. */
export class Checkpoints<Place extends { ticks: number }> {
  readonly #all: Checkpoint<Place>[] = [];
  readonly #spare: Page[] = [];
  /** Its own use keeps it from ever being spare. */
  readonly #blank: Page = { words: new Int32Array(PAGE_WORDS), users: 1 };
  #bytes = 0;
  #furthest = 0;

  latest(test: (place: Place) => boolean): Checkpoint<Place> {
    return this.#all.findLast(({ place }) => test(place)) ?? (this.#all[0] as Checkpoint<Place>);
  }

  /** `memory` is a whole number of WebAssembly pages. */
  save(place: Place, memory: Int32Array): void {
    const position = this.#all.findLastIndex((other) => other.place.ticks <= place.ticks) + 1;
    const earlier = this.#all[position - 1]?.pages ?? [];
    const shared = Array.from({ length: memory.length / PAGE_WORDS }, (_, index) =>
      [earlier[index], this.#blank].find(
        (page) => page && isSame(page.words, memory, index * PAGE_WORDS),
      ),
    );
    let needed = 0;
    for (const page of shared) {
      if (page) page.users++;
      else needed += PAGE_BYTES;
    }
    const checkpoint: Checkpoint<Place> = { place, pages: [] };
    this.#all.splice(position, 0, checkpoint);
    this.#furthest = Math.max(this.#furthest, place.ticks);
    while (this.#bytes + needed > BUDGET_BYTES && this.#all.length > 2) this.#dropOne(checkpoint);
    checkpoint.pages = shared.map((page, index) => page ?? this.#copy(memory, index * PAGE_WORDS));
  }

  /** `memory` starts where the one that was saved did. */
  restore({ pages }: Checkpoint<Place>, memory: Int32Array): void {
    for (const [index, { words }] of pages.entries()) memory.set(words, index * PAGE_WORDS);
  }

  #copy(memory: Int32Array, start: number): Page {
    const page = this.#spare.pop() ?? { words: new Int32Array(PAGE_WORDS), users: 0 };
    page.words.set(memory.subarray(start, start + PAGE_WORDS));
    page.users = 1;
    this.#bytes += PAGE_BYTES;
    return page;
  }

  /** Gaps may widen with their distance from `focus`, where the reader is. */
  #dropOne(focus: Checkpoint<Place>): void {
    const ticksAt = (index: number) => this.#all[index]?.place.ticks ?? this.#furthest;
    let [chosen, least] = [0, Number.POSITIVE_INFINITY];
    for (let index = 1; index < this.#all.length; index++) {
      const gap = ticksAt(index + 1) - ticksAt(index - 1);
      const loss = gap / (1 + Math.abs(focus.place.ticks - ticksAt(index))) ** 0.25;
      if (this.#all[index] !== focus && loss < least) [chosen, least] = [index, loss];
    }
    for (const page of this.#all.splice(chosen, 1)[0]?.pages ?? []) {
      if (--page.users > 0) continue;
      this.#bytes -= PAGE_BYTES;
      this.#spare.push(page);
    }
  }
}
