import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  /** A problem stays until it is dismissed. */
  problem?: boolean;
  /** So does this, though it is no problem. */
  lasting?: boolean;
  action?: { label: string; perform(): void };
}

const READING_TIME_MS = 10_000;

export const notices = signal<readonly Notice[]>([]);

export function dismiss(text: string): void {
  notices.value = notices.peek().filter((notice) => notice.text !== text);
}

export function notify(notice: Notice): void {
  dismiss(notice.text);
  notices.value = [...notices.peek().slice(-3), notice];
  if (notice.problem || notice.lasting) return;
  setTimeout(() => notices.peek().includes(notice) && dismiss(notice.text), READING_TIME_MS);
}

export function reportProblem(error: unknown): void {
  notify({ text: error instanceof Error ? error.message : String(error), problem: true });
}
