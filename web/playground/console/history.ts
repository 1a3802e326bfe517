import { preference } from "../storage/preferences.ts";

const LINES_KEPT = 100;

const lines = preference<string[]>("history", []);

/** How far back the prompt is showing; 0 is the line being typed. */
let depth = 0;
let unsent = "";

export function remember(line: string): void {
  depth = 0;
  if (lines.value.at(-1) !== line) lines.value = [...lines.value, line].slice(-LINES_KEPT);
}

/** The line one older (1) or newer (-1) than the one shown, if there is one. */
export function recall(direction: 1 | -1, shown: string): string | undefined {
  const next = depth + direction;
  if (next < 0 || next > lines.value.length) return undefined;
  if (depth === 0) unsent = shown;
  depth = next;
  return depth === 0 ? unsent : lines.value.at(-depth);
}
