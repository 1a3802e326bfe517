import { BLOCK_SIZE, type Entry, KEPT_BLOCKS, type Progress } from "./messages.ts";

export type Listener = (progress: Progress) => unknown;

const INTERVAL_MS = 40;
/** After a batch too large to read, the page's time is better spent on the user. */
const FLOOD = { characters: 50_000, intervalMs: 250 };
const KEPT_CHARACTERS = KEPT_BLOCKS * BLOCK_SIZE;

/** Sends a run's output in batches, no faster than the page takes them, dropping the oldest. */
export class Output {
  #entries: Entry[] = [];
  #characters = 0;
  #overflowed = false;
  #scheduled = false;
  #intervalMs = INTERVAL_MS;
  readonly #listener: Listener;
  wantsInput = false;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  write(kind: "stdout" | "stderr", text: string): void {
    const last = this.#entries.at(-1);
    if (last?.kind === kind) last.text += text;
    else this.#entries.push({ kind, text });
    this.#characters += text.length;
    if (this.#characters > 2 * KEPT_CHARACTERS || this.#entries.length > 2 * KEPT_BLOCKS) {
      this.#dropOldest();
    }
    this.#schedule();
  }

  add(entry: Entry): void {
    this.#entries.push(entry);
  }

  async flush(): Promise<void> {
    const progress = {
      entries: this.#entries,
      overflowed: this.#overflowed,
      wantsInput: this.wantsInput,
    };
    this.#intervalMs = this.#characters > FLOOD.characters ? FLOOD.intervalMs : INTERVAL_MS;
    this.#entries = [];
    this.#characters = 0;
    this.#overflowed = false;
    await this.#listener(progress);
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setTimeout(async () => {
      if (this.#entries.length > 0) await this.flush();
      this.#scheduled = false;
      if (this.#entries.length > 0) this.#schedule();
    }, this.#intervalMs);
  }

  #dropOldest(): void {
    const kept: Entry[] = [];
    let room = KEPT_CHARACTERS;
    for (const entry of this.#entries.slice(-KEPT_BLOCKS).reverse()) {
      if (room === 0) break;
      if ("text" in entry) {
        entry.text = entry.text.slice(-room);
        room -= entry.text.length;
      }
      kept.push(entry);
    }
    this.#entries = kept.reverse();
    this.#characters = KEPT_CHARACTERS - room;
    this.#overflowed = true;
  }
}
