import { expect, test } from "vitest";
import { solvedExercise } from "../../web/playground/lessons/parse.ts";
import { lessons, promisedOutput } from "../support/lessons.js";
import { eventually, usePlayground } from "./playground.js";

const { visit } = usePlayground();

test("each lesson prints what it promises, and its exercise passes only once solved", async () => {
  const lua = await visit();
  await lua.button("Lessons").click();
  await lua.page.getByRole("link", { name: lessons[0].title }).click();
  for (const lesson of lessons) {
    await lua.page.getByRole("heading", { name: lesson.title }).waitFor();
    expect(await lua.run(), lesson.id).toBe(promisedOutput(lesson));
    await lua.button("Check").click();
    await lua.sees("Not yet: exercise.lua:");
    await lua.write(solvedExercise(lesson));
    await lua.button("Check").click();
    await lua.page.locator(".verdict.passed").waitFor();
    if (lesson !== lessons.at(-1)) await lua.page.getByRole("link", { name: /^Next/ }).click();
  }
  await lua.page.reload();
  await lua.button("Lessons").click();
  await eventually(() => lua.page.getByRole("img", { name: "Solved" }).count()).toBe(
    lessons.length,
  );
}, 300_000);
