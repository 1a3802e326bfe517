// A dropped handle keeps its Lua object until JS collects it, but JS does not see how much memory
// that is, and may not collect before the state is full. Engines do count array buffers, so a large
// one brings the collection forward. It is never written to, and so takes no real memory.

const BALLAST_BYTES = 2 ** 27;
/** For an engine that takes no notice. */
const PATIENCE_MS = 100;
/** Garbage in Lua alone takes up to half of the free memory. */
const ALARM = 0.6;
const MIN_NEW_HANDLES = 4;

// Taken now, because a test may fake them.
const { setTimeout, clearTimeout } = globalThis;

const sentinels = new FinalizationRegistry<() => void>((onCollected) => onCollected());

async function collection(): Promise<void> {
  // A new handle is kept until the current job ends.
  await new Promise((resolve) => setTimeout(resolve));
  const ballast: ArrayBuffer[] = [];
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS);
    sentinels.register({}, () => {
      clearTimeout(timer);
      // The other registries have their turns first.
      setTimeout(resolve);
    });
    // Memory that is allocated counts from the next allocation on.
    ballast.push(new ArrayBuffer(BALLAST_BYTES), new ArrayBuffer(BALLAST_BYTES / 128));
  }).catch(() => {});
  ballast.length = 0;
}

export class Pressure {
  relief: Promise<void> | undefined;

  readonly #limit: number;
  /** The least of each since the last collection. */
  #bytes = Infinity;
  #handles = Infinity;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Call it for each new handle. */
  note(bytes: number, handles: number): void {
    this.#bytes = Math.min(this.#bytes, bytes);
    this.#handles = Math.min(this.#handles, handles);
    const isTight = bytes - this.#bytes > ALARM * (this.#limit - this.#bytes);
    if (!isTight || this.relief || handles < this.#handles + MIN_NEW_HANDLES) return;
    [this.#bytes, this.#handles] = [bytes, handles];
    this.relief = collection().then(() => {
      this.relief = undefined;
    });
  }
}
