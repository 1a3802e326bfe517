import { computed, signal } from "@preact/signals";

export const panelIds = [
  "env",
  "meta",
  "require",
  "audit",
  "variables",
  "bytecode",
  "compiled",
] as const;
export type PanelId = (typeof panelIds)[number];

/** The open side panel. Links hold it. */
export const panel = signal<PanelId>("meta");

/** The number of the step that is shown, or null when not stepping. Links hold it. */
export const step = signal<number | null>(null);

export const isStepping = computed(() => step.value !== null);

/** Goes up when a link, draft or lesson has been opened, together with its panel and step. */
export const openings = signal(0);

/** Offsets count the UTF-16 units of `decode(content)`, carriage returns included. */
export interface SourceRange {
  file: string;
  from: number;
  to: number;
}

/** What the current step is about. The editor opens its file, and marks it and its line. */
export const highlight = signal<SourceRange | null>(null);

/** A lighter mark, for what the pointer is over in a panel. It opens and scrolls nothing. */
export const related = signal<SourceRange | null>(null);

/** Where the editor's cursor is. */
export const cursor = signal({ file: "", line: 1, offset: 0 });

/** Set this to move the editor's cursor to a line. */
export const jump = signal<{ file: string; line: number; keepsFocus?: boolean } | null>(null);

const narrowScreen = matchMedia("(max-width: 760px)");
export const narrow = signal(narrowScreen.matches);
narrowScreen.addEventListener("change", () => {
  narrow.value = narrowScreen.matches;
});

/** A narrow screen has room for the console or the panel, not both. */
export const consoleInFront = signal(true);

/** Inside another site's frame, the page shows less and saves no drafts. */
export const embedded = new URLSearchParams(location.search).has("embed");

export const sidebarOpen = signal(!embedded && innerWidth >= 1100);

export function toggleSidebar(): void {
  sidebarOpen.value = !sidebarOpen.value;
}

/** On a narrow screen, the sidebar covers everything else. */
export function uncoverCode(): void {
  if (narrow.value) sidebarOpen.value = false;
}
