// Packed copies of pages of memory. A copy holds only the words that cannot be guessed: from an
// older copy of the page, or from the objects before them, which are alike in a page of Lua's heap.

import { Cells, GRAIN } from "./cells.ts";

export const PAGE_WORDS = 2048;
/** A packed page starts with a bit for each word: whether it follows, or is as guessed. */
const MASK_WORDS = PAGE_WORDS / 32;
const MAX_STRIDE = 32;
/** Zeros before the page, for guessing its first words. */
const START = 2 * MAX_STRIDE;
const SAMPLE_WORDS = 64;

export interface Page {
  readonly fingerprint: number;
  /** What it is guessed from: a page that has no base itself, or else a stride, or else zeros. */
  readonly base: Page | undefined;
  readonly stride: number;
  /** In words, once packed. */
  readonly size: number;
  readonly firstCell: number;
  users: number;
}

const at = (words: Int32Array, index: number) => words[index] as number;

/** Goes on as the last two objects did, which fits constants, counters and addresses. */
const extrapolate = (words: Int32Array, index: number, stride: number) =>
  (2 * at(words, index - stride) - at(words, index - 2 * stride)) | 0;

function bestStride(words: Int32Array): number {
  let [best, fewest] = [0, SAMPLE_WORDS];
  for (let stride = 0; stride <= MAX_STRIDE && fewest > 0; stride += 2) {
    let misses = 0;
    for (let index = PAGE_WORDS / 2; index < PAGE_WORDS / 2 + SAMPLE_WORDS; index++) {
      if (words[index] !== (stride && extrapolate(words, index, stride))) misses++;
    }
    if (misses < fewest) [best, fewest] = [stride, misses];
  }
  return best;
}

function unpackWithStride(packed: Int32Array, words: Int32Array, stride: number): void {
  for (let group = 0, index = START, next = MASK_WORDS; group < MASK_WORDS; group++) {
    const mask = at(packed, group);
    for (let bit = 1; bit !== 0; bit <<= 1, index++) {
      words[index] = mask & bit ? at(packed, next++) : extrapolate(words, index, stride);
    }
  }
}

/** `words` holds the guess. */
function unpackOver(packed: Int32Array, words: Int32Array): void {
  for (let group = 0, next = MASK_WORDS; group < MASK_WORDS; group++) {
    const last = START + 32 * group + 31;
    for (let mask = at(packed, group); mask !== 0; mask &= (mask - 1) | 0) {
      words[last - Math.clz32(mask & -mask)] = at(packed, next++);
    }
  }
}

export class Pages {
  readonly #cells = new Cells();
  readonly #words = new Int32Array(START + PAGE_WORDS);
  readonly #guess = new Int32Array(START + PAGE_WORDS);
  readonly #unpacked = this.#guess.subarray(START);
  readonly #packed = new Int32Array(MASK_WORDS + PAGE_WORDS + GRAIN);

  /** What the pages in use take. */
  get bytes(): number {
    return this.#cells.bytes;
  }

  /** The copy has one user. `older` is in use, and is a copy of the same page. */
  copy(source: Int32Array, fingerprint: number, older: Page | undefined): Page {
    this.#words.set(source, START);
    let base = older?.base ?? older;
    let [stride, size] = [0, 0];
    if (base) {
      this.read(base);
      size = this.#pack(0);
    }
    if (base && size <= MASK_WORDS + base.size / 2) {
      base.users++;
    } else {
      base = undefined;
      stride = bestStride(this.#words);
      this.#guess.fill(0);
      size = this.#pack(stride);
    }
    const firstCell = this.#cells.store(this.#packed, size);
    return { fingerprint, base, stride, size, firstCell, users: 1 };
  }

  /** Good until the next call. */
  read({ base, stride, firstCell }: Page): Int32Array {
    if (base) this.read(base);
    else this.#guess.fill(0);
    this.#cells.load(firstCell, this.#packed);
    if (stride) unpackWithStride(this.#packed, this.#guess, stride);
    else unpackOver(this.#packed, this.#guess);
    return this.#unpacked;
  }

  release(page: Page): void {
    if (--page.users > 0) return;
    this.#cells.release(page.firstCell);
    if (page.base) this.release(page.base);
  }

  /** Packs `#words`, against `#guess` if there is no stride. Gives the size. */
  #pack(stride: number): number {
    const [words, guess, packed] = [this.#words, this.#guess, this.#packed];
    let size = MASK_WORDS;
    for (let group = 0, index = START; group < MASK_WORDS; group++) {
      let mask = 0;
      for (let bit = 0; bit < 32; bit++, index++) {
        const word = at(words, index);
        // With no branch, since the misses in a hash table follow no pattern.
        const miss = Number(word !== (stride ? extrapolate(words, index, stride) : guess[index]));
        packed[size] = word;
        size += miss;
        mask |= miss << bit;
      }
      packed[group] = mask;
    }
    return size;
  }
}
