import { batch, effect, signal, untracked } from "@preact/signals";
import type { Project } from "../../worker/project.ts";
import { withParts, zipAction } from "../on-demand/index.ts";
import { dismiss, notify } from "../state/notices.ts";
import { lessonId, project, projectName } from "../state/project.ts";
import { claimDraft, type Draft, saveDraft, unsaved } from "./drafts.ts";

const FULL = "Your changes are not saved: this browser's storage is full.";
const BLOCKED = "Your changes are not saved: this browser's storage is blocked for this page.";

export interface Ownership {
  id: string;
  release?(): void;
}

/** The draft that edits go to. An example, a link or another tab's draft has none until edited. */
export const ownDraft = signal<Ownership | undefined>(undefined);

export const saveFailed = signal(false);

let baseline: { project: Project; name: string } | undefined;
/** What storage holds of the draft, so that only the differences need writing. */
let stored: Project | undefined;
let nameSuffix = "";

/** Says that what the page now shows is not an edit. `copied` marks another tab's draft. */
export function adopt(ownership: Ownership | undefined, copied = false): void {
  if (ownDraft.peek() !== ownership) ownDraft.peek()?.release?.();
  ownDraft.value = ownership;
  saveFailed.value = unsaved.has(ownership?.id ?? "");
  baseline = { project: project.peek(), name: projectName.peek() };
  stored = ownership && !saveFailed.peek() ? baseline.project : undefined;
  nameSuffix = copied ? " (copy)" : "";
}

/** For a change that is not the user's work, and so must not start a draft. */
export function withoutSaving(change: () => void): void {
  batch(() => {
    change();
    if (baseline && !ownDraft.peek()) baseline.project = project.peek();
  });
}

function startDraft(): Ownership {
  const id = crypto.getRandomValues(new BigUint64Array(1)).join();
  const claim = claimDraft(id);
  ownDraft.value = { id, release: () => void claim.then((release) => release?.()) };
  projectName.value += nameSuffix;
  return ownDraft.value;
}

let latestSave: Draft | undefined;

/** Saves what the page shows, as a new draft if it is not yet one. */
export async function save(): Promise<void> {
  const isNew = !ownDraft.peek();
  const { id } = ownDraft.peek() ?? startDraft();
  // The address must not go on naming a link or lesson that the text no longer matches.
  if (isNew || location.hash)
    history.replaceState({ draft: id }, "", location.pathname + location.search);

  baseline = { project: project.peek(), name: projectName.peek() };
  const draft = { id, ...baseline, lesson: lessonId.peek(), updated: Date.now() };
  const before = stored;
  stored = draft.project;
  latestSave = draft;
  try {
    await saveDraft(draft, before);
    if (!before) recover(id);
    // This write held only differences, from a write that has failed since.
    else if (unsaved.has(id) && latestSave === draft) await save();
  } catch (error) {
    fail(latestSave.id === id ? latestSave : draft, error);
  }
}

function recover(id: string): void {
  unsaved.delete(id);
  saveFailed.value = false;
  dismiss(FULL);
  dismiss(BLOCKED);
}

function fail(draft: Draft, error: unknown): void {
  const isNews = !unsaved.has(draft.id);
  unsaved.set(draft.id, draft);
  if (ownDraft.peek()?.id === draft.id) {
    stored = undefined;
    saveFailed.value = true;
  }
  if (!isNews) return;
  const text = (error as Error | null)?.name === "QuotaExceededError" ? FULL : BLOCKED;
  notify({ text, problem: true, action: zipAction });
  // The zip is now the only way to keep the work, so its code must be here if the network goes.
  withParts(() => {});
}

export function startAutosave(): void {
  effect(() => {
    const [shown, name] = [project.value, projectName.value];
    if (baseline && (shown !== baseline.project || name !== baseline.name)) untracked(save);
  });
  addEventListener("beforeunload", (event) => {
    if (unsaved.size > 0) event.preventDefault();
  });
}
