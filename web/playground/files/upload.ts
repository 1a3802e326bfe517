import { type Content, contentOf } from "../../worker/project.ts";
import { notify } from "../state/notices.ts";
import { openAsNewDraft } from "../storage/navigation.ts";
import { addFiles } from "./changes.ts";
import { tidyPath } from "./paths.ts";
import { importBudget, isClutter, projectIn, unzip } from "./zip.ts";

type Found = AsyncIterable<[path: string, file: File]> | Iterable<[path: string, file: File]>;

async function* walk(entry: FileSystemEntry): AsyncIterable<[string, File]> {
  if (isClutter(entry.fullPath)) return;
  if (entry.isFile) {
    const file = new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    yield [entry.fullPath, await file];
    return;
  }
  // Each read gives only some of a folder's entries.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return;
    for (const child of some) yield* walk(child);
  }
}

function openWhole(name: string, files: ReadonlyMap<string, Content>): void {
  openAsNewDraft({ name, project: projectIn(files) });
  notify({ text: `Opened ${name} as a new draft.` });
}

function unpack(name: string, archive: Uint8Array): Map<string, Content> {
  try {
    return unzip(archive);
  } catch (error) {
    throw error instanceof RangeError ? error : new Error(`${name} is damaged, or is not a zip.`);
  }
}

/** A zip, or a folder with a `main.lua`, opens as a new draft. Anything else joins the project. */
async function take(found: Found): Promise<void> {
  const charge = importBudget();
  const read = new Map<string, Uint8Array>();
  for await (const [path, file] of found) {
    charge(file.size);
    read.set(tidyPath(path), new Uint8Array(await file.arrayBuffer()));
  }
  const [first, bytes] = [...read][0] ?? [];
  if (!first || !bytes) throw new Error("There are no files in it.");
  const top = first.split("/")[0] as string;
  const files = new Map(Array.from(read, ([path, content]) => [path, contentOf(content)]));
  const isOneFolder = [...read.keys()].every((path) => path.startsWith(`${top}/`));
  if (read.size === 1 && /\.zip$/i.test(top)) openWhole(top.slice(0, -4), unpack(top, bytes));
  else if (isOneFolder && read.has(`${top}/main.lua`)) openWhole(top, files);
  else addFiles(files);
}

export const takeChosen = (files: File[]): Promise<void> =>
  take(files.map((file) => [file.name, file]));

export function takeDropped(dropped: (FileSystemEntry | File | null)[]): Promise<void> {
  async function* all(): AsyncIterable<[string, File]> {
    for (const item of dropped) {
      if (item instanceof File) yield [item.name, item];
      else if (item) yield* walk(item);
    }
  }
  return take(all());
}
