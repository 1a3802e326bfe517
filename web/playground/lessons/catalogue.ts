import { projectOf } from "../state/project.ts";
import type { Snapshot } from "../storage/links.ts";
import { type Lesson, parseLesson } from "./parse.ts";

const sources = import.meta.glob<string>("./content/*/*.md", {
  eager: true,
  query: "?raw",
  import: "default",
});

export const lessons: readonly Lesson[] = Object.keys(sources)
  .sort()
  .map((path) => parseLesson(path, sources[path] as string));

export function startOfLesson(id: string): Snapshot {
  const lesson = lessons.find((candidate) => candidate.id === id);
  if (!lesson) throw new Error("This link names a lesson that does not exist.");
  const { files, environ, title, panel } = lesson;
  return { project: { ...projectOf(files), environ }, name: title, lesson: id, panel };
}
