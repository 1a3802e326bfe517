import type { JSX } from "preact";
import { notify } from "../state/notices.ts";
import { copy } from "../ui/clipboard.ts";
import { closeDialog, Dialog } from "../ui/dialog.tsx";

export function EmbedDialog({ src }: { src: string }): JSX.Element {
  const frame = document.createElement("iframe");
  Object.assign(frame, { src, title: "Lua playground" });
  frame.setAttribute("loading", "lazy");
  frame.setAttribute("style", "width: 100%; height: 640px; border: 0");
  async function copySnippet(): Promise<void> {
    if (!(await copy(frame.outerHTML))) return;
    closeDialog();
    notify({ text: "The HTML is copied." });
  }
  return (
    <Dialog title="Embed in a page">
      <p class="muted">
        Paste this into a blog or a course. Readers can edit, run and step the code where it stands,
        starting from the panel and step that you have open.
      </p>
      <textarea
        class="snippet mono"
        rows={6}
        readOnly
        aria-label="HTML"
        value={frame.outerHTML}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <div>
        <button type="button" class="button primary" onClick={copySnippet}>
          Copy the HTML
        </button>
      </div>
    </Dialog>
  );
}
