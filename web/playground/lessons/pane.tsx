import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Code } from "../editor/code.tsx";
import { run } from "../runtime/run.ts";
import { transcript } from "../state/console.ts";
import { changeProject, openFile, project, writeFile } from "../state/project.ts";
import { narrow, sidebarOpen } from "../state/view.ts";
import { Icon } from "../ui/icon.tsx";
import { EXERCISE, type Lesson } from "./parse.ts";
import { solved, useLessons } from "./progress.ts";
import { Prose } from "./prose.tsx";

function showCode(file: string): void {
  openFile(file);
  if (narrow.value) sidebarOpen.value = false;
}

function Exercise({ lesson }: { lesson: Lesson }): JSX.Element {
  const [verdict, setVerdict] = useState<{ passed: boolean; text: string }>();
  const status = useRef<HTMLDivElement>(null);
  useEffect(() => verdict && status.current?.scrollIntoView({ block: "nearest" }), [verdict]);

  function restoreIfDeleted(): void {
    if (!project.value.files.has(EXERCISE)) writeFile(EXERCISE, lesson.files[EXERCISE] ?? "");
  }

  function open(): void {
    restoreIfDeleted();
    showCode(EXERCISE);
  }

  async function check(): Promise<void> {
    restoreIfDeleted();
    openFile(EXERCISE);
    if (project.value.entry !== EXERCISE) changeProject({ entry: EXERCISE });
    setVerdict(undefined);
    const outcome = await run();
    const { entries } = transcript.value;
    const output = entries.findLast((entry) => entry.kind === "stdout");
    const error = entries.findLast((entry) => entry.kind === "error");
    if (
      outcome?.ending === "done" &&
      output &&
      "text" in output &&
      /Solved\.\n$/.test(output.text)
    ) {
      solved.value = [...new Set([...solved.value, lesson.id])];
      setVerdict({ passed: true, text: "Solved." });
    } else {
      const reason = error?.text.split("\n")[0] ?? "the checks did not run to their end.";
      setVerdict({ passed: false, text: `Not yet: ${reason}` });
    }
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
        {verdict && <p class={verdict.passed ? "verdict passed" : "verdict"}>{verdict.text}</p>}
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
