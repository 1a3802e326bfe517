import { EmbedDialog, zipAction } from "../on-demand/index.ts";
import { notify } from "../state/notices.ts";
import { ownDraft } from "../storage/autosave.ts";
import { encodeLink, LinkError } from "../storage/links.ts";
import { snapshot } from "../storage/navigation.ts";
import { copy } from "../ui/clipboard.ts";
import { openDialog } from "../ui/dialog.tsx";

/** The longest message that Discord takes, the least among the common chat apps. */
const CHAT_LIMIT = 2000;

const address = (rest: string): string => location.origin + location.pathname + rest;

function refuse(error: unknown): void {
  if (!(error instanceof LinkError)) throw error;
  notify({ text: error.message, problem: true, action: zipAction });
}

export async function share(): Promise<void> {
  const encoding = encodeLink(snapshot());
  const coming = encoding.then(address);
  const copying = copy(coming);
  const link = await coming.catch(refuse);
  if (!link) return;
  const fragment = await encoding;
  history.replaceState({ draft: ownDraft.value?.id, shared: fragment }, "", fragment);
  const done = (await copying) ? "Link copied." : "The link is in the address bar.";
  if (link.length > CHAT_LIMIT) {
    const length = link.length.toLocaleString("en");
    const text = `At ${length} characters, it is too long for some chat apps. A zip always arrives whole.`;
    notify({ text, action: zipAction });
  }
  const embed = (): void => openDialog(<EmbedDialog src={address(`?embed${fragment}`)} />);
  notify({ text: done, action: { label: "Embed", perform: embed } });
}

/** Leaves an embedded page for the whole one, with the reader's edits. */
export function openInFull(): void {
  encodeLink(snapshot()).then((fragment) => open(address(fragment), "_blank", "noopener"), refuse);
}
