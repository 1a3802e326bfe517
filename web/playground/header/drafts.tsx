import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { reportProblem } from "../state/notices.ts";
import { projectName, projectOf } from "../state/project.ts";
import { ownDraft } from "../storage/autosave.ts";
import {
  claimDraft,
  type Draft,
  type DraftSummary,
  deleteDraft,
  listDrafts,
  loadDraft,
  saveDraft,
} from "../storage/drafts.ts";
import { openAsNewDraft, openDraft, openFragment } from "../storage/navigation.ts";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const andClose = (action: () => void) => (): void => {
  closeDialog();
  action();
};

const startEmpty = (): void => openAsNewDraft({ project: projectOf({ "main.lua": "" }) });

export function DraftsDialog(): JSX.Element {
  const [drafts, setDrafts] = useState<DraftSummary[]>();
  const [deleted, setDeleted] = useState<Draft>();
  const [problem, setProblem] = useState("");
  const ownId = ownDraft.value?.id;
  useEffect(() => void listDrafts().then(setDrafts), [deleted, ownId]);

  async function discard({ id, name }: DraftSummary): Promise<void> {
    const release = await claimDraft(id);
    const isInUse = !release && isSecureContext;
    setProblem(isInUse ? `${name} is open in another tab.` : "");
    if (isInUse) return;
    const draft = await loadDraft(id);
    await deleteDraft(id).finally(release);
    setDeleted(draft);
  }

  async function restore(draft: Draft): Promise<void> {
    await saveDraft(draft);
    setDeleted(undefined);
  }

  return (
    <Dialog title="Drafts">
      <label class="row">
        <span class="muted">This project</span>
        <input
          class="field grow"
          maxLength={80}
          defaultValue={projectName.peek()}
          onInput={({ currentTarget }) => {
            projectName.value = currentTarget.value.trim() || "Untitled";
          }}
        />
      </label>
      <ul class="drafts">
        {drafts?.map((draft) => (
          <li key={draft.id} class="row">
            <button
              type="button"
              class="row grow"
              onClick={andClose(() => draft.id === ownId || openDraft(draft.id))}
            >
              <span class="grow ellipsis">{draft.id === ownId ? projectName : draft.name}</span>
              <span class="muted">{when.format(draft.updated)}</span>
            </button>
            {draft.id === ownId ? (
              <span class="chip">open</span>
            ) : (
              <IconButton
                icon="trash"
                label={`Delete ${draft.name}`}
                onClick={() => discard(draft).catch(reportProblem)}
              />
            )}
          </li>
        ))}
      </ul>
      <p class="muted" role="status">
        {problem ||
          (deleted ? (
            <>
              Deleted {deleted.name}.{" "}
              <button
                type="button"
                class="link"
                onClick={() => restore(deleted).catch(reportProblem)}
              >
                Undo
              </button>
            </>
          ) : (
            "Whatever you edit is saved in this browser as you type."
          ))}
      </p>
      <div class="row">
        <button type="button" class="button primary" onClick={andClose(startEmpty)}>
          <Icon name="plus" /> New project
        </button>
        <button type="button" class="button" onClick={andClose(() => openFragment("#welcome"))}>
          First example
        </button>
      </div>
    </Dialog>
  );
}
