import { expect, test } from "vitest";
import { solvedExercise } from "../../web/playground/lessons/parse.ts";
import { lessons, promisedOutput } from "../support/lessons.js";
import { eventually, usePlayground } from "./playground.js";

const { visit, newProfile } = usePlayground();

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

test("on a phone, a lesson opens on its panel, Run checks the exercise, and a button leads back", async () => {
  const [lesson] = lessons;
  const profile = await newProfile({ viewport: { width: 375, height: 667 } });
  const lua = await visit(`#lesson=${lesson.id}`, profile);
  expect(await lua.page.title()).toContain(lesson.title);
  await lua.button("Open it").click();
  await lua.page.getByRole("tab", { name: "_ENV", selected: true }).waitFor();
  await lua.write(solvedExercise(lesson));
  await lua.run();
  await lua.button("Lesson").click();
  await lua.page.locator(".verdict.passed").waitFor();
});

test("on a small laptop, the files take no room from a lesson, and the next starts at its top", async () => {
  const profile = await newProfile({ viewport: { width: 1280, height: 720 } });
  const lua = await visit("#lesson=c-libraries", profile);
  await lua.button("Check").waitFor();
  const lesson = lua.page.locator(".lesson");
  expect(await lesson.evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
  await lua.file("net.so").click();
  await lua.page.getByRole("link", { name: /^Next/ }).click();
  await lua.page.getByRole("heading", { name: "A searcher of your own" }).waitFor();
  expect(await lua.page.locator(".sidebar").evaluate((it) => it.scrollTop)).toBe(0);
});
