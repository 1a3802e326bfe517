import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Code } from "../editor/code.tsx";
import { run } from "../runtime/run.ts";
import { changeProject, openFile, project, writeFile } from "../state/project.ts";
import { narrow, uncoverCode } from "../state/view.ts";
import { Icon } from "../ui/icon.tsx";
import { reveal } from "../ui/scroll.ts";
import { verdict } from "./exercise.ts";
import { EXERCISE } from "./exercise-file.ts";
import type { Lesson } from "./parse.ts";
import { Prose } from "./prose.tsx";
import { useLessons } from "./use-lessons.ts";

function showCode(file: string): void {
  openFile(file);
  uncoverCode();
}

function Exercise({ lesson }: { lesson: Lesson }): JSX.Element {
  const result = verdict.value;
  const status = useRef<HTMLDivElement>(null);
  useEffect(() => reveal(status.current?.closest(".sidebar"), ".verdict"), [result]);

  function restoreIfDeleted(): void {
    if (!project.value.files.has(EXERCISE)) writeFile(EXERCISE, lesson.files[EXERCISE] ?? "");
  }

  function open(): void {
    restoreIfDeleted();
    showCode(EXERCISE);
  }

  function check(): void {
    restoreIfDeleted();
    openFile(EXERCISE);
    if (project.value.entry !== EXERCISE) changeProject({ entry: EXERCISE });
    void run();
  }

  return (
    <section class="exercise">
      <h3 class="eyebrow">Exercise</h3>
      <Prose paragraphs={lesson.task} />
      <div class="row">
        <button type="button" class="button" onClick={open}>
          <Icon name="pencil" /> Open it
        </button>
        <button type="button" class="button primary" onClick={check}>
          <Icon name="check" /> Check
        </button>
      </div>
      <div role="status" ref={status}>
        {result && <p class={result.passed ? "verdict passed" : "verdict"}>{result.text}</p>}
      </div>
      <details>
        <summary>A solution</summary>
        <pre class="snippet">
          <Code source={lesson.solution.trimEnd()} />
        </pre>
      </details>
    </section>
  );
}

export function LessonPane({ id }: { id: string }): JSX.Element | null {
  const lessons = useLessons();
  const index = lessons.findIndex((candidate) => candidate.id === id);
  const [lesson, next] = [lessons[index], lessons[index + 1]];
  if (!lesson) return null;
  return (
    <article class="lesson card">
      <p class="eyebrow">
        {lesson.chapter} · {index + 1} of {lessons.length}
      </p>
      <h2>{lesson.title}</h2>
      <Prose paragraphs={lesson.text} />
      {narrow.value && (
        <button type="button" class="button" onClick={() => showCode("main.lua")}>
          Show the code
        </button>
      )}
      <Exercise lesson={lesson} />
      {next && (
        <a class="next row" href={`#lesson=${next.id}`}>
          <span class="grow">Next: {next.title}</span>
          <Icon name="right" />
        </a>
      )}
    </article>
  );
}
