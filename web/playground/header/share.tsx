import type { JSX } from "preact";
import { downloadProject } from "../files/download.ts";
import { notify } from "../state/notices.ts";
import { ownDraft } from "../storage/autosave.ts";
import { encodeLink, LinkError } from "../storage/links.ts";
import { snapshot } from "../storage/navigation.ts";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";

/** The longest message that Discord takes, the least among the common chat apps. */
const CHAT_LIMIT = 2000;

const zipAction = { label: "Download a zip", perform: downloadProject };

function currentFragment(): string | undefined {
  try {
    return encodeLink(snapshot());
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    notify({ text: error.message, problem: true, action: zipAction });
    return undefined;
  }
}

const address = (rest: string): string => location.origin + location.pathname + rest;

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function EmbedDialog({ fragment }: { fragment: string }): JSX.Element {
  const frame = document.createElement("iframe");
  Object.assign(frame, { src: address(`?embed${fragment}`), title: "Lua playground" });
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

export async function share(): Promise<void> {
  const fragment = currentFragment();
  if (!fragment) return;
  history.replaceState({ draft: ownDraft.value?.id, shared: fragment }, "", fragment);
  const link = address(fragment);
  const done = (await copy(link)) ? "Link copied." : "The link is in the address bar.";
  if (link.length > CHAT_LIMIT) {
    const length = link.length.toLocaleString("en");
    const text = `At ${length} characters, it is too long for some chat apps. A zip always arrives whole.`;
    notify({ text, action: zipAction });
  }
  const embed = (): void => openDialog(<EmbedDialog fragment={fragment} />);
  notify({ text: done, action: { label: "Embed", perform: embed } });
}

/** Leaves an embedded page for the whole one, with the reader's edits. */
export function openInFull(): void {
  const fragment = currentFragment();
  if (fragment) open(address(fragment), "_blank", "noopener");
}
