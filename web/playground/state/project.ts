import { batch, signal } from "@preact/signals";
import type { Content, Project } from "../../worker/project.ts";

export const projectOf = (files: Record<string, Content>): Project => ({
  files: new Map(Object.entries(files)),
  folders: [],
  entry: "main.lua",
  version: "5.5",
  environ: {},
});

export const project = signal(projectOf({ "main.lua": "" }));

/** The file in the editor: a path in the project, or the name of one of `readOnlyFiles`. */
export const activeFile = signal("main.lua");

/** The project's files that have a tab. */
export const openFiles = signal<readonly string[]>(["main.lua"]);

/** Texts outside the project that get a tab, such as the chunks that `load` made. */
export const readOnlyFiles = signal<ReadonlyMap<string, Content>>(new Map());

/** What the last run wrote, by path. It stays apart from the project until the user keeps it. */
export const writtenFiles = signal<ReadonlyMap<string, Content>>(new Map());

const WRITTEN = " (written)";
export const writtenTab = (path: string): string => path + WRITTEN;

/** What the drafts list calls the project. */
export const projectName = signal("Untitled");

/** The id of the lesson that the project came from. */
export const lessonId = signal<string | undefined>(undefined);

/** Lines, counted from 1, by file. The editor moves them as the text changes. */
export const breakpoints = signal<ReadonlyMap<string, readonly number[]>>(new Map());

export function changeProject(change: Partial<Project>): void {
  project.value = { ...project.peek(), ...change };
}

export function writeFile(path: string, content: Content): void {
  changeProject({ files: new Map(project.peek().files).set(path, content) });
}

export const readFile = (path: string): Content | undefined =>
  project.value.files.get(path) ??
  readOnlyFiles.value.get(path) ??
  (path.endsWith(WRITTEN) ? writtenFiles.value.get(path.slice(0, -WRITTEN.length)) : undefined);

/** The tab for a file as Lua names it, which may start with `./`. */
export function findFile(name: string): string | undefined {
  return [name, name.replace(/^(\.?\/)+/, "")].find((path) => readFile(path) !== undefined);
}

export function openFile(path: string): void {
  batch(() => {
    if (project.peek().files.has(path) && !openFiles.peek().includes(path)) {
      openFiles.value = [...openFiles.peek(), path];
    }
    activeFile.value = path;
  });
}

export function closeFile(path: string): void {
  const index = openFiles.peek().indexOf(path);
  batch(() => {
    openFiles.value = openFiles.peek().filter((open) => open !== path);
    if (activeFile.peek() !== path) return;
    openFile(openFiles.peek()[Math.max(0, index - 1)] ?? project.peek().entry);
  });
}
