import { batch } from "@preact/signals";
import { resetConsole } from "../runtime/run.ts";
import { reportProblem } from "../state/notices.ts";
import {
  activeFile,
  breakpoints,
  lessonId,
  openFiles,
  project,
  projectName,
} from "../state/project.ts";
import {
  consoleInFront,
  embedded,
  openings,
  panel,
  panelIds,
  sidebarOpen,
  step,
} from "../state/view.ts";
import { adopt, type Ownership, ownDraft, save } from "./autosave.ts";
import { claimDraft, listDrafts, loadDraft } from "./drafts.ts";
import { fieldsOf, textOr } from "./format.ts";
import { decodeLink, type Snapshot } from "./links.ts";
import { welcome } from "./welcome.ts";

/** A project with no more files than this opens with a tab for each. */
const FEW_FILES = 4;

export function snapshot(): Snapshot {
  return {
    project: project.peek(),
    name: projectName.peek(),
    lesson: lessonId.peek(),
    file: activeFile.peek(),
    panel: panel.peek(),
    step: step.peek() ?? undefined,
  };
}

function present(shown: Snapshot, ownership?: Ownership, copied = false): void {
  const { files, entry } = shown.project;
  const file = shown.file !== undefined && files.has(shown.file) ? shown.file : entry;
  batch(() => {
    resetConsole();
    project.value = shown.project;
    projectName.value = shown.name?.slice(0, 80) || "Untitled";
    lessonId.value = shown.lesson;
    openFiles.value = [...new Set([entry, file, ...(files.size > FEW_FILES ? [] : files.keys())])];
    activeFile.value = file;
    breakpoints.value = new Map();
    panel.value = panelIds.find((id) => id === shown.panel) ?? panel.peek();
    // A link names the first panel even if its author never looked at it.
    consoleInFront.value = !shown.lesson && (shown.panel ?? "meta") === "meta";
    step.value = shown.step ?? null;
    if (shown.lesson && shown.step === undefined && !embedded) sidebarOpen.value = true;
    openings.value += 1;
    adopt(ownership, copied);
  });
}

async function fromFragment(): Promise<Snapshot | undefined> {
  const [, id] = /^#lesson=(.*)/.exec(location.hash) ?? [];
  if (id !== undefined) return (await import("../lessons/catalogue.ts")).startOfLesson(id);
  if (location.hash === "#welcome") return welcome;
  const link = await decodeLink(location.hash);
  if (link?.altered) reportProblem("This link is damaged: its text is not quite what was shared.");
  return link;
}

let latestVisit = 0;

/** Shows what the address names: a link or lesson, else this tab's draft, else the newest one. */
export async function followAddress(): Promise<void> {
  const visit = ++latestVisit;
  const linked = await fromFragment().catch(reportProblem);
  // After Share, the address is a link, but a reload should go on editing the same draft.
  const { draft: own, shared } = fieldsOf(history.state);
  const remembered = !linked || shared === location.hash ? textOr(own, undefined) : undefined;
  const id = embedded
    ? undefined
    : (remembered ?? (linked ? undefined : (await listDrafts())[0]?.id));
  if (id === undefined) {
    if (visit === latestVisit) present(linked ?? welcome);
    return;
  }
  // Claimed before it is read, so that no other tab can change it in between.
  const kept = ownDraft.peek()?.id === id ? ownDraft.peek() : undefined;
  const release = kept ? undefined : await claimDraft(id);
  const draft = await loadDraft(id).catch(reportProblem);
  if (visit !== latestVisit || !draft) release?.();
  if (visit !== latestVisit) return;
  if (!draft) {
    present(linked ?? welcome);
    return;
  }
  history.replaceState({ draft: id, shared }, "");
  const ownership = kept ?? (release && { id, release });
  present({ ...linked, ...draft }, ownership, !ownership);
}

const bareAddress = (): string => location.pathname + location.search;

/** Goes to a lesson or example. The browser's Back button returns. */
export function openFragment(fragment: string): void {
  history.pushState(null, "", fragment);
  void followAddress();
}

export function openDraft(id: string): void {
  history.pushState({ draft: id }, "", bareAddress());
  void followAddress();
}

export function openAsNewDraft(shown: Snapshot): void {
  latestVisit++;
  history.pushState(null, "", bareAddress());
  present(shown);
  if (!embedded) void save();
}
