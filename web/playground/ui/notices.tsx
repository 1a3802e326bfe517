import type { JSX } from "preact";
import { dismiss, notices } from "../state/notices.ts";
import { IconButton } from "./icon.tsx";

export function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.map(({ text, problem, action }) => (
        <div key={text} class="notice row" role={problem ? "alert" : undefined}>
          <span class="grow">{text}</span>
          {action && (
            <button
              type="button"
              class="button small"
              onClick={() => {
                dismiss(text);
                action.perform();
              }}
            >
              {action.label}
            </button>
          )}
          <IconButton small icon="close" label="Dismiss" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
