/** Apart from the parser, which a first visit does not download. */
export const EXERCISE = "exercise.lua";
