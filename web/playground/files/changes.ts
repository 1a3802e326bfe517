// Changes to the project's files. Each throws an error for the user if it cannot be made.
import { batch } from "@preact/signals";
import type { Content } from "../../worker/project.ts";
import { notify } from "../state/notices.ts";
import {
  activeFile,
  breakpoints,
  changeProject,
  openFile,
  openFiles,
  project,
} from "../state/project.ts";
import { openings } from "../state/view.ts";
import { guessEntry } from "../storage/format.ts";
import { ancestorsOf, baseName, isValidPath, isWithin } from "./paths.ts";

function allFolders(): Set<string> {
  const { files, folders } = project.value;
  return new Set([...folders, ...[...files.keys(), ...folders].flatMap(ancestorsOf)]);
}

function checkPlace(path: string): void {
  if (!isValidPath(path)) throw new Error(`"${path}" cannot be a name. Try one like lib/util.lua.`);
  const blocker = ancestorsOf(path).find((folder) => project.value.files.has(folder));
  if (blocker) throw new Error(`${blocker} is a file, so nothing can go inside it.`);
}

function checkFree(path: string): void {
  checkPlace(path);
  if (project.value.files.has(path) || allFolders().has(path)) {
    throw new Error(`${path} already exists.`);
  }
}

/** Replaces the files, and keeps the entry and the tabs on files that exist. */
function setFiles(files: ReadonlyMap<string, Content>, entry = project.value.entry): void {
  batch(() => {
    const wasInProject = project.value.files.has(activeFile.value);
    changeProject({ files, entry: files.has(entry) ? entry : guessEntry(files) });
    openFiles.value = openFiles.value.filter((path) => files.has(path));
    if (openFiles.value.length === 0 || (wasInProject && !files.has(activeFile.value))) {
      openFile(openFiles.value.at(-1) ?? project.value.entry);
    }
  });
}

function offerUndo(text: string, undo: () => void): void {
  const opening = openings.value;
  function perform(): void {
    if (openings.value === opening) batch(undo);
    else notify({ text: "That change was made to another project." });
  }
  notify({ text, action: { label: "Undo", perform }, lasting: true });
}

/** A name without an extension gets `.lua`, or `require` would not find the file. */
export function createFile(name: string): void {
  const path = baseName(name).includes(".") ? name : `${name}.lua`;
  checkFree(path);
  setFiles(new Map(project.value.files).set(path, ""));
  openFile(path);
}

export function createFolder(path: string): void {
  checkFree(path);
  changeProject({ folders: [...project.value.folders, path] });
}

/** Renames or moves a file or a folder. */
export function rename(from: string, to: string): void {
  if (from === to) return;
  checkFree(to);
  const moved = (path: string): string =>
    isWithin(path, from) ? to + path.slice(from.length) : path;
  const rekeyed = <T>(map: ReadonlyMap<string, T>): Map<string, T> =>
    new Map(Array.from(map, ([path, value]) => [moved(path), value]));
  const { files, folders, entry } = project.value;
  batch(() => {
    changeProject({ files: rekeyed(files), folders: folders.map(moved), entry: moved(entry) });
    openFiles.value = openFiles.value.map(moved);
    activeFile.value = moved(activeFile.value);
    breakpoints.value = rekeyed(breakpoints.value);
  });
}

export function remove(path: string): void {
  const { files, folders, entry } = project.value;
  const removed = [...files].filter(([file]) => isWithin(file, path));
  if (removed.length === files.size) throw new Error("A project needs at least one file.");
  batch(() => {
    setFiles(new Map([...files].filter(([file]) => !isWithin(file, path))));
    changeProject({ folders: folders.filter((folder) => !isWithin(folder, path)) });
  });
  offerUndo(`Deleted ${path}.`, () => {
    const restored = new Map(project.value.files);
    for (const [file, content] of removed) {
      restored.set(restored.has(file) ? `${file}.restored` : file, content);
    }
    setFiles(restored, isWithin(entry, path) ? entry : undefined);
    changeProject({ folders: [...new Set([...project.value.folders, ...folders])] });
  });
}

export function addFiles(added: ReadonlyMap<string, Content>): void {
  const [before, folders] = [project.value.files, allFolders()];
  const paths = [...added.keys()];
  for (const path of paths) {
    checkPlace(path);
    if (folders.has(path)) throw new Error(`${path} is already a folder.`);
  }
  setFiles(new Map([...before, ...added]));
  if (paths.length === 1) openFile(paths[0] as string);
  const replaced = paths.filter((path) => before.has(path)).length;
  const what = paths.length === 1 ? paths[0] : `${paths.length} files`;
  offerUndo(`Added ${what}${replaced > 0 ? `, replacing ${replaced}` : ""}.`, () => {
    const others = [...project.value.files].filter(([path]) => !added.has(path));
    const restored = new Map([...others, ...[...before].filter(([path]) => added.has(path))]);
    setFiles(restored.size > 0 ? restored : before);
  });
}
