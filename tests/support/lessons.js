import { expect } from "vitest";
import { lessons } from "../../web/playground/lessons/catalogue.ts";
import { EXERCISE, solvedExercise } from "../../web/playground/lessons/parse.ts";

export { lessons };

/** `run({ files, environ, entry })` gives `{ stdout, failure }`. */
export async function checkLesson(lesson, run) {
  const { files, environ } = lesson;
  const promised = Array.from(files["main.lua"].matchAll(/--> (.*\n)/g), (match) => match[1]);
  expect(promised.length).toBeGreaterThan(0);
  expect(await run({ files, environ, entry: "main.lua" })).toEqual({ stdout: promised.join("") });

  const unsolved = await run({ files, environ, entry: EXERCISE });
  expect(unsolved.failure).toMatch(/exercise\.lua:\d+:/);

  const solved = { ...files, [EXERCISE]: solvedExercise(lesson) };
  expect(await run({ files: solved, environ, entry: EXERCISE })).toEqual({ stdout: "Solved.\n" });
}
