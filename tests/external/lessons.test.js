import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { EXERCISE } from "../../web/playground/lessons/exercise-file.ts";
import { solvedExercise } from "../../web/playground/lessons/parse.ts";
import { realLua } from "../support/command.js";
import { lessons, promisedOutput } from "../support/lessons.js";

function run(entry, files, environ) {
  const cwd = mkdtempSync(join(tmpdir(), "lunette-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const options = { cwd, env: environ, encoding: "utf8", timeout: 20_000 };
  const { stdout, stderr, status } = spawnSync(realLua("5.5")[0], [entry], options);
  rmSync(cwd, { recursive: true });
  return { stdout, failure: status === 0 ? undefined : stderr };
}

// The stand-ins for C libraries mean nothing to real Lua.
const portable = lessons.filter(({ files }) => !Object.keys(files).some((p) => p.endsWith(".so")));

test.each(portable)("real Lua agrees with the lesson $id", (lesson) => {
  const { files, environ } = lesson;
  const solved = { ...files, [EXERCISE]: solvedExercise(lesson) };
  expect(run("main.lua", files, environ)).toEqual({ stdout: promisedOutput(lesson) });
  expect(run(EXERCISE, files, environ).failure).toMatch(/exercise\.lua:\d+:/);
  expect(run(EXERCISE, solved, environ)).toEqual({ stdout: "Solved.\n" });
});
