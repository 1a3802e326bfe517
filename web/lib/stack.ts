// WebAssembly runs on the JS stack, and running out of it there would leave a state half changed. So
// before each entry, a function with large frames takes the overflow in its place.

/** Each frame has room for a call with this many results of 16 bytes, which is never made. */
const RESULTS = 1000;
/** With the first, these take 96 kB: more than the deepest nesting in the parser or compiled code. */
const MORE_FRAMES = 5;

/** Two bytes of LEB128. */
const size = (number: number) => [(number & 0x7f) | 0x80, number >> 7];
const sized = (bytes: number[]) => [...size(bytes.length), ...bytes];
/** With so many `nop`s that no engine inlines the function, which would do away with the frames. */
const body = (code: number[]) => sized([0, ...code, ...new Array(1200).fill(1), 11]);

/**
 * (func $probe (export "p") (param $n i32)
 *   (br_if 0 (i32.eqz (local.get $n)))
 *   (if (i32.lt_s (local.get $n) (i32.const 0)) (then (call $wide) unreachable))
 *   (call $probe (i32.sub (local.get $n) (i32.const 1))))
 * (func $wide (result v128 v128 ...) unreachable)
 */
function compileProbe(): (frames: number) => void {
  const probe = [32, 0, 69, 13, 0, 32, 0, 65, 0, 72, 4, 64, 16, 1, 0, 11, 32, 0, 65, 1, 107, 16, 0];
  const bytes = new Uint8Array([
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...[1, ...sized([2, 96, 1, 127, 0, 96, 0, ...sized(new Array(RESULTS).fill(123))])],
    ...[3, ...sized([2, 0, 1])],
    ...[7, ...sized([1, 1, 112, 0, 0])],
    ...[10, ...sized([2, ...body(probe), ...body([0])])],
  ]);
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.p as () => void;
  } catch {
    // The host forbids compiling at run time.
    return () => {};
  }
}

let probe: (frames: number) => void;

/** Call it with a shallow stack, before any check. */
export function prepareStackCheck(): void {
  probe ??= compileProbe();
}

/** Throws the engine's own error if too little of the stack is left for Lua. */
export function checkStack(): void {
  probe(MORE_FRAMES);
}
