import { run, stop } from "../runtime/run.ts";
import { share } from "./share.tsx";

export const modifier = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export function onShortcut(event: KeyboardEvent): void {
  const action = { Enter: run, ".": stop, s: share }[event.key];
  if (!action || !(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
  event.preventDefault();
  void action();
}
