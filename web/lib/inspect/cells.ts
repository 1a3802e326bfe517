// Keeps runs of words in chains of small cells. Arrays of their own would hold their memory until JS
// collected them.

/** The last word of a cell is the number of the next. */
const CELL_WORDS = 64;
const SLAB_CELLS = 4096;
const NONE = -1;

/** Runs are stored and loaded in multiples of this many words. */
export const GRAIN = CELL_WORDS - 1;

const startOf = (cell: number) => (cell % SLAB_CELLS) * CELL_WORDS;

export class Cells {
  /** What the cells in use take. */
  bytes = 0;

  readonly #slabs: Int32Array[] = [];
  #free = NONE;
  #count = 0;

  /** Gives the first cell. */
  store(words: Int32Array, length: number): number {
    let next = NONE;
    for (let from = (Math.ceil(length / GRAIN) - 1) * GRAIN; from >= 0; from -= GRAIN) {
      const cell = this.#take();
      const [slab, start] = [this.#slabOf(cell), startOf(cell)];
      for (let at = 0; at < GRAIN; at++) slab[start + at] = words[from + at] as number;
      slab[start + GRAIN] = next;
      next = cell;
    }
    return next;
  }

  load(first: number, words: Int32Array): void {
    for (let cell = first, to = 0; cell !== NONE; cell = this.#after(cell), to += GRAIN) {
      const [slab, start] = [this.#slabOf(cell), startOf(cell)];
      for (let at = 0; at < GRAIN; at++) words[to + at] = slab[start + at] as number;
    }
  }

  release(first: number): void {
    for (let cell = first; cell !== NONE; this.bytes -= CELL_WORDS * 4) {
      const next = this.#after(cell);
      this.#slabOf(cell)[startOf(cell) + GRAIN] = this.#free;
      this.#free = cell;
      cell = next;
    }
  }

  #take(): number {
    this.bytes += CELL_WORDS * 4;
    const cell = this.#free;
    if (cell !== NONE) {
      this.#free = this.#after(cell);
      return cell;
    }
    if (this.#count % SLAB_CELLS === 0) this.#slabs.push(new Int32Array(SLAB_CELLS * CELL_WORDS));
    return this.#count++;
  }

  #slabOf(cell: number): Int32Array {
    return this.#slabs[Math.floor(cell / SLAB_CELLS)] as Int32Array;
  }

  #after(cell: number): number {
    return this.#slabOf(cell)[startOf(cell) + GRAIN] as number;
  }
}
