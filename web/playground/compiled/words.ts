import type { Compilation, CompiledExit } from "lunette";

export const fates: Record<Compilation["fate"], { label: string; text: string }> = {
  running: { label: "compiled", text: "This runs as WebAssembly, made for the types seen so far." },
  outgrown: {
    label: "replaced",
    text: "This code went back to the interpreter so often that it was dropped, to be compiled again.",
  },
  invalidated: {
    label: "dropped",
    text: "This code relied on something that has since changed, such as a metatable or an upvalue.",
  },
  unsteady: {
    label: "interpreted",
    text: "Its types kept changing, so after several compilations it stays in the interpreter.",
  },
  "too-large": { label: "interpreted", text: "This is too large to compile." },
  "too-many": { label: "interpreted", text: "The program has reached its limit of compiled code." },
  refused: { label: "interpreted", text: "This browser does not allow compiling while running." },
};

export const exitReasons: Record<CompiledExit["reason"], string> = {
  guard: "A value was not of the type or shape that the code was made for.",
  unreached: "This part had never run when the code was made.",
  call: "A function that it called had to yield, fail, pause or be interpreted.",
  planned: "As planned: the loop ended, a pause was due, or only the interpreter does this.",
  entry: "The code could not start: it was out of date, or a pause or more stack was due.",
};
