// gzip finds only repeats that are close together, so functions with similar code are put side by
// side. wasm-opt can order functions by name, and this names each for its place.

/** The length of the byte strings that functions are compared by. */
const GRAM = 6;
/** How many bytes of the functions placed last the next one should resemble. */
const WINDOW = 16_000;
/** A string that more functions than this have is always near. */
const COMMON = 200;
const CODE_SECTION = 10;

/** @typedef {{ owners: Body[], near: number }} Gram */
/** @typedef {{ size: number, grams: Gram[], score: number, place: number }} Body */

/** @param {Buffer} wasm */
function codeOfFunctions(wasm) {
  let at = 8;
  /** @returns {number} */
  const number = () => {
    const byte = wasm.readUint8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const skipSized = () => {
    const size = number();
    at += size;
    return at - size;
  };
  while (number() !== CODE_SECTION) skipSized();
  number();
  return Array.from({ length: number() }, () => wasm.toString("latin1", skipSized(), at));
}

/** @param {string[]} codes */
function bodiesOf(codes) {
  /** @type {Map<string, Gram>} */
  const grams = new Map();
  return codes.map((code) => {
    /** @type {Body} */
    const body = { size: code.length, grams: [], score: 0, place: -1 };
    const texts = Array.from(code.slice(GRAM), (_, at) => code.slice(at, at + GRAM));
    for (const text of new Set(texts)) {
      const gram = grams.get(text) ?? { owners: [], near: 0 };
      grams.set(text, gram);
      gram.owners.push(body);
      body.grams.push(gram);
    }
    return body;
  });
}

/**
 * @param {Body} body
 * @param {1 | -1} change Whether it enters the window or leaves it.
 */
function rescore(body, change) {
  for (const gram of body.grams) {
    gram.near += change;
    if (gram.near !== Math.max(change, 0) || gram.owners.length > COMMON) continue;
    const weight = change / Math.sqrt(gram.owners.length);
    for (const owner of gram.owners) owner.score += weight / (owner.grams.length + 8);
  }
}

/**
 * Places next whichever function has most in common with the last few.
 * @param {Body[]} bodies
 */
function place(bodies) {
  /** @type {Body[]} */
  const window = [];
  for (let next = 0; next < bodies.length; next++) {
    const waiting = bodies.filter((body) => body.place < 0);
    const best = waiting.reduce((left, right) => (right.score > left.score ? right : left));
    best.place = next;
    window.push(best);
    rescore(best, 1);
    while (window.length > 1 && window.reduce((sum, body) => sum + body.size, 0) > WINDOW) {
      for (const oldest of window.splice(0, 1)) rescore(oldest, -1);
    }
  }
}

/** @type {(value: number) => number[]} */
const unsigned = (value) =>
  value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >> 7)];
/** @param {number[]} bytes */
const sized = (bytes) => unsigned(bytes.length).concat(bytes);
/** @param {string} name */
const text = (name) => sized([...Buffer.from(name)]);

/**
 * The module with a second section of names, which takes the place of the first.
 * @param {Buffer<ArrayBuffer>} wasm
 */
export function namedByPlace(wasm) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  const first = imports.filter(({ kind }) => kind === "function").length;
  const bodies = bodiesOf(codeOfFunctions(wasm));
  place(bodies);
  const names = bodies.flatMap((body, index) => [
    ...unsigned(first + index),
    ...text(`f${String(body.place).padStart(5, "0")}`),
  ]);
  const section = text("name").concat(1, sized(unsigned(bodies.length).concat(names)));
  return Buffer.concat([wasm, Buffer.from([0].concat(sized(section)))]);
}
