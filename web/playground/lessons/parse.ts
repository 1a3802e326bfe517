import { EXERCISE } from "./exercise-file.ts";

export interface Lesson {
  id: string;
  chapter: string;
  title: string;
  summary: string;
  panel: string;
  environ: Record<string, string>;
  /** Paragraphs, with `code` and **bold** marked as in Markdown. */
  text: string[];
  task: string[];
  files: Record<string, string>;
  /** The exercise as it is once solved, down to its checks. */
  solution: string;
}

const CHECKS = "-- The checks";

/** Reads one of the files in `content/`, whose format is described in docs/formats.md. */
export function parseLesson(path: string, source: string): Lesson {
  const [, chapter = "", id = ""] = /\d+-(\w+)\/\d+-([\w-]+)\.md$/.exec(path) ?? [];
  const markdown = source.replaceAll("\r\n", "\n");
  const blocks = /^```\w* (.+)\n([\s\S]*?)^```$/gm;
  const { solution = "", ...files } = Object.fromEntries(
    Array.from(markdown.matchAll(blocks), ([, name = "", code = ""]) => [name, code]),
  );
  const [head = "", ...paragraphs] = markdown
    .replace(blocks, "")
    .trim()
    .split(/\n{2,}/);
  const field = (name: string): string => new RegExp(`^${name} (.*)`, "m").exec(head)?.[1] ?? "";
  const [, variable, value = ""] = /^(\w+)=(.*)/.exec(field("environ:")) ?? [];
  const exerciseAt = paragraphs.indexOf("## Exercise");
  return {
    id,
    chapter: chapter.charAt(0).toUpperCase() + chapter.slice(1),
    title: field("#"),
    summary: field("summary:"),
    panel: field("panel:"),
    environ: variable ? { [variable]: value } : {},
    text: paragraphs.slice(0, exerciseAt),
    task: paragraphs.slice(exerciseAt + 1),
    files,
    solution,
  };
}

export function solvedExercise({ files, solution }: Lesson): string {
  const exercise = files[EXERCISE] ?? "";
  return `${solution}\n${exercise.slice(exercise.indexOf(CHECKS))}`;
}
