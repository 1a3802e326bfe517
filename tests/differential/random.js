import { createHash } from "node:crypto";

/** Choices that depend on the seed alone. */
export function createRandom(seed) {
  let [bytes, offset, block] = [Buffer.alloc(0), 0, 0];

  function below(limit) {
    if (offset === bytes.length) {
      bytes = createHash("shake128", { outputLength: 4096 }).update(`${seed}/${block++}`).digest();
      offset = 0;
    }
    offset += 4;
    return bytes.readUInt32LE(offset - 4) % limit;
  }

  return {
    between: (low, high) => low + below(high - low + 1),
    chance: (percent) => below(100) < percent,
    pick: (items) => items[below(items.length)],
    /** Tries [weight, make] pairs until one gives a value. */
    oneOf(choices) {
      const total = choices.reduce((sum, [weight]) => sum + weight, 0);
      for (;;) {
        let ticket = below(total);
        const [, make] = choices.find(([weight]) => {
          ticket -= weight;
          return ticket < 0;
        });
        const value = make();
        if (value) return value;
      }
    },
  };
}
