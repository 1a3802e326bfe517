// WebAssembly runs on the JS stack, and running out of it there would leave a state half changed. So
// before each entry, a function with large frames takes the overflow in its place.

/** Each frame has room for a call with this many results of 16 bytes, which is never made. */
const RESULTS = 1000;
/** With the first, these take 176 kB. The deepest nesting, the parser's, takes up to 155. */
const MORE_FRAMES = 10;

// Spreading these long lists would add milliseconds to every start.
const join = (...parts: (number | number[])[]): number[] => ([] as number[]).concat(...parts);
const repeat = (byte: number, count: number): number[] => new Array(count).fill(byte);
/** After their size, in two bytes of LEB128. */
function sized(...parts: (number | number[])[]): number[] {
  const bytes = join(...parts);
  return join((bytes.length & 0x7f) | 0x80, bytes.length >> 7, bytes);
}

/**
 * Firefox's first tier sets no room aside for a call before making it, so there a frame is filled
 * with copies of a local, which optimising tiers drop. Both functions are too long to be inlined,
 * which would do away with the frames.
 *
 * (func $probe (export "p") (param $n i32) (local v128 v128 ...)
 *   (br_if 0 (i32.eqz (local.get $n)))
 *   (if (i32.lt_s (local.get $n) (i32.const 0)) (then (call $wide) unreachable))
 *   (local.get 32) (local.get 32) ...
 *   (return (call $probe (i32.sub (local.get $n) (i32.const 1)))))
 * (func $wide (result v128 v128 ...) unreachable nop nop ...)
 */
function compileProbe(): (frames: number) => void {
  const probe = sized(
    [1, 32, 123],
    [32, 0, 69, 13, 0],
    [32, 0, 65, 0, 72, 4, 64, 16, 1, 0, 11],
    repeat(32, 2 * RESULTS),
    [32, 0, 65, 1, 107, 16, 0, 15, 11],
  );
  const bytes = new Uint8Array(
    join(
      [0, 97, 115, 109, 1, 0, 0, 0],
      join(1, sized([2, 96, 1, 127, 0, 96, 0], sized(repeat(123, RESULTS)))),
      join(3, sized([2, 0, 1])),
      join(7, sized([1, 1, 112, 0, 0])),
      join(10, sized(2, probe, sized([0, 0], repeat(1, 1200), 11))),
    ),
  );
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.p as () => void;
  } catch {
    // The host forbids compiling at run time.
    return () => {};
  }
}

let probe: (frames: number) => void;
let frames = MORE_FRAMES;

/** Call it with a shallow stack, before any check. A host with a small stack gets a smaller check. */
export function prepareStackCheck(): void {
  if (probe !== undefined) return;
  probe = compileProbe();
  for (; frames > 0; frames--) {
    try {
      probe(frames + 2);
      return;
    } catch {}
  }
}

/** Throws the engine's own error if too little of the stack is left for Lua. */
export function checkStack(): void {
  probe(frames);
}
