import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PAGE_WORDS, Pages } from "../../web/lib/inspect/pages.ts";

/** Each word of an object has a first value, and a step from one object to the next. */
const layout = fc.array(fc.tuple(fc.integer(), fc.integer()), { minLength: 1, maxLength: 40 });
const edits = fc.array(fc.tuple(fc.nat(PAGE_WORDS - 1), fc.integer()), {
  maxLength: 3000,
  size: "max",
});

const objects = (words) =>
  Int32Array.from({ length: PAGE_WORDS }, (_, index) => {
    const [first, step] = words[index % words.length];
    return first + step * Math.floor(index / words.length);
  });

test("each copy of a changing page reads as it was, and releasing them frees all", () => {
  const pages = new Pages();
  const property = fc.property(layout, fc.array(edits, { maxLength: 5 }), (words, rounds) => {
    const memory = objects(words);
    const copies = [];
    for (const round of [[], ...rounds]) {
      for (const [index, word] of round) memory[index] = word;
      copies.push([pages.copy(memory, 0, copies.at(-1)?.[0]), memory.join()]);
    }
    for (const [page, text] of copies) {
      expect(pages.read(page).join()).toBe(text);
      pages.release(page);
    }
    expect(pages.bytes).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a page of like objects, and a small change to any page, take little room", () => {
  const pages = new Pages();
  pages.copy(objects(Array.from({ length: 12 }, (_, word) => [word, 48])), 0, undefined);
  expect(pages.bytes).toBeLessThanOrEqual(512);
  const noise = Int32Array.from(fc.sample(fc.integer(), { seed: 1, numRuns: PAGE_WORDS }));
  const older = pages.copy(noise, 0, undefined);
  const before = pages.bytes;
  pages.copy(noise.fill(7, 100, 110), 0, older);
  expect(pages.bytes - before).toBeLessThanOrEqual(512);
});
