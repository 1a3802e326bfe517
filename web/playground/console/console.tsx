import type { JSX } from "preact";
import { outputAtStep, transcript } from "../state/console.ts";

export function Console(): JSX.Element {
  return (
    <div class="log" role="log" aria-label="Console">
      {(outputAtStep.value ?? transcript.value).map((entry) => "text" in entry && entry.text)}
    </div>
  );
}
