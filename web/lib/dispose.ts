/** Safari lacks `Symbol.dispose`. There, code that is compiled from `using` looks for this one. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
