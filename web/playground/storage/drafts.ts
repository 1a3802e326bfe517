import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Content, Project } from "../../worker/project.ts";
import { projectFrom, type Settings, settingsOf } from "./format.ts";

export interface DraftSummary {
  id: string;
  name: string;
  lesson?: string;
  /** When it last changed, in milliseconds since 1970. */
  updated: number;
}

export interface Draft extends DraftSummary {
  project: Project;
}

interface Schema extends DBSchema {
  drafts: { key: string; value: DraftSummary & Settings & { format: 1 } };
  files: { key: [draft: string, path: string]; value: Content };
}

const STORES = ["drafts", "files"] as const;

let opening: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>("lunette", 1, {
    upgrade(created) {
      created.createObjectStore("drafts", { keyPath: "id" });
      created.createObjectStore("files");
    },
    terminated() {
      opening = undefined;
    },
  });
  return opening;
}

/** Arrays sort after strings, so this covers every path. */
const filesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

/** Drafts that storage has refused. They last as long as the page. */
export const unsaved = new Map<string, Draft>();

/** Newest first. */
export async function listDrafts(): Promise<DraftSummary[]> {
  const stored = await database()
    .then((opened) => opened.getAll("drafts"))
    .catch(() => []);
  const all = [...stored.filter(({ id }) => !unsaved.has(id)), ...unsaved.values()];
  return all.sort((a, b) => b.updated - a.updated);
}

export async function loadDraft(id: string): Promise<Draft | undefined> {
  if (unsaved.has(id)) return unsaved.get(id);
  const transaction = (await database()).transaction(STORES);
  const [record, keys, contents] = await Promise.all([
    transaction.objectStore("drafts").get(id),
    transaction.objectStore("files").getAllKeys(filesOf(id)),
    transaction.objectStore("files").getAll(filesOf(id)),
  ]);
  if (!record || keys.length === 0) return undefined;
  const files = new Map(keys.map(([, path], index) => [path, contents[index] as Content]));
  const { name, lesson, updated } = record;
  return { id, name, lesson, updated, project: projectFrom(files, record) };
}

/** Writes the files that differ from `stored`, or all of them, in one transaction. */
export async function saveDraft({ project, ...summary }: Draft, stored?: Project): Promise<void> {
  const { id } = summary;
  const transaction = (await database()).transaction(STORES, "readwrite");
  const files = transaction.objectStore("files");
  const writes: Promise<unknown>[] = [transaction.done];
  try {
    if (!stored) writes.push(files.delete(filesOf(id)));
    for (const path of stored?.files.keys() ?? []) {
      if (!project.files.has(path)) writes.push(files.delete([id, path]));
    }
    for (const [path, content] of project.files) {
      if (stored?.files.get(path) !== content) writes.push(files.put(content, [id, path]));
    }
    const record = { format: 1, ...summary, ...settingsOf(project) } as const;
    writes.push(transaction.objectStore("drafts").put(record));
    // Committing at once lets the write finish even if the page closes in the next moment.
    transaction.commit();
  } catch (error) {
    // Or the deletions would go through without the writes.
    transaction.abort();
    await Promise.allSettled(writes);
    throw error;
  }
  await Promise.all(writes);
}

export async function deleteDraft(id: string): Promise<void> {
  unsaved.delete(id);
  const transaction = (await database()).transaction(STORES, "readwrite");
  await Promise.all([
    transaction.objectStore("drafts").delete(id),
    transaction.objectStore("files").delete(filesOf(id)),
    transaction.done,
  ]);
}

/** After a reload, the page that went away may hold its claim for a moment longer. */
const CLAIM_PATIENCE_MS = 300;

/**
 * Makes this tab the only one that writes a draft. Gives a function that ends the claim, or nothing
 * if another tab has it. Without HTTPS there are no locks, so nothing can be claimed.
 */
export function claimDraft(id: string): Promise<(() => void) | undefined> {
  return new Promise((claimed) => {
    const signal = AbortSignal.timeout(CLAIM_PATIENCE_MS);
    const hold = (): Promise<void> => new Promise((release) => claimed(release));
    const request = navigator.locks?.request(`lunette.draft.${id}`, { signal }, hold);
    (request ?? Promise.reject()).catch(() => claimed(undefined));
  });
}
