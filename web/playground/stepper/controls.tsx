// Back and Step, and the keys for every move.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { lessonId, project } from "../state/project.ts";
import { welcome } from "../storage/welcome.ts";
import { Icon } from "../ui/icon.tsx";
import { followPage, move, stepForward, view } from "./session.ts";

const isExample = (): boolean =>
  !!lessonId.peek() ||
  project.peek().files.get("main.lua") === welcome.project.files.get("main.lua");

const KEYS = {
  F7: "previous",
  F11: "next",
  F10: "over",
  "Shift+F11": "out",
  F8: "continue",
  "Shift+F8": "reverse",
} as const;

const ARROWS = { ArrowLeft: "previous", ArrowRight: "next" } as const;

function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const name = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const target = event.target as Element;
  const takesArrows =
    view.peek() &&
    (target === document.body || target.matches(".takes-arrows, .takes-arrows > button"));
  const action =
    KEYS[name as keyof typeof KEYS] ?? (takesArrows && ARROWS[name as keyof typeof ARROWS]);
  // Until stepping starts, F11 keeps its meaning in the browser.
  if (!action || (!view.peek() && action !== "over" && action !== "continue")) return;
  event.preventDefault();
  void move({ action });
}

export function StepControls(): JSX.Element {
  // Before the first paint, or it would undo a Step that was pressed at once.
  useLayoutEffect(followPage, []);
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <>
      <button
        type="button"
        class="button takes-arrows"
        title="F7 or ←"
        disabled={!view.value}
        onClick={() => move({ action: "previous" })}
      >
        <Icon name="left" />
        Back
      </button>
      <button
        type="button"
        class="button takes-arrows"
        title="F11 or →"
        onClick={() => stepForward(isExample())}
      >
        Step
        <Icon name="right" />
      </button>
    </>
  );
}
