import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { DraftsDialog, HelpDialog, LessonsDialog } from "../on-demand/index.ts";
import { activity, run, stop } from "../runtime/run.ts";
import { changeProject, project, projectName } from "../state/project.ts";
import { embedded, isStepping, sidebarOpen, toggleSidebar, uncoverCode } from "../state/view.ts";
import { StepControls } from "../stepper/index.tsx";
import { ownDraft, saveFailed } from "../storage/autosave.ts";
import { openDialog } from "../ui/dialog.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { openInFull, share } from "./share.tsx";
import { modifier } from "./shortcuts.ts";
import { ThemeSwitch } from "./theme.tsx";

const version = computed(() => project.value.version);
const canStop = computed(() => activity.value !== "idle" || isStepping.value);

function VersionSwitch(): JSX.Element {
  return (
    <select
      class="button quiet version"
      aria-label="Lua version"
      value={version.value}
      onChange={({ currentTarget }) =>
        changeProject({ version: currentTarget.value === "5.4" ? "5.4" : "5.5" })
      }
    >
      <option value="5.5">Lua 5.5</option>
      <option value="5.4">Lua 5.4</option>
    </select>
  );
}

function Controls(): JSX.Element {
  return (
    <div class="controls" onClickCapture={uncoverCode}>
      <button type="button" class="button primary" title={`${modifier}+Enter`} onClick={run}>
        <Icon name="play" /> Run
      </button>
      <button
        type="button"
        class="button"
        title={`${modifier}+.`}
        disabled={!canStop.value}
        onClick={stop}
      >
        <Icon name="stop" /> Stop
      </button>
      <span class="divider" />
      <StepControls />
    </div>
  );
}

function ProjectButton(): JSX.Element {
  return (
    <button
      type="button"
      class="button quiet project"
      aria-label={`Drafts: ${projectName.value}`}
      title="Drafts"
      onClick={() => openDialog(<DraftsDialog />)}
    >
      <Icon name="folder" />
      <span class="ellipsis">{projectName}</span>
    </button>
  );
}

export function Header(): JSX.Element {
  return (
    <header class={embedded ? "header embedded" : "header"}>
      <div class="identity">
        <button
          type="button"
          class="button quiet"
          aria-label="Sidebar"
          title="Files and lesson"
          aria-expanded={sidebarOpen.value}
          onClick={toggleSidebar}
        >
          <Icon name="sidebar" />
        </button>
        <h1>
          <img src="./icon.svg" alt="" width="24" height="24" />
          <span>Lunette</span>
        </h1>
        {!embedded && <ProjectButton />}
        {ownDraft.value && (
          <span class={saveFailed.value ? "saved failed" : "saved"}>
            {saveFailed.value ? "Not saved" : "Saved"}
          </span>
        )}
      </div>
      <Controls />
      <div class="tools">
        {embedded ? (
          <button type="button" class="button quiet" onClick={openInFull}>
            <Icon name="outside" /> Open in full
          </button>
        ) : (
          <>
            <button
              type="button"
              class="button quiet"
              onClick={() => openDialog(<LessonsDialog />)}
            >
              <Icon name="book" /> <span class="label">Lessons</span>
            </button>
            <button type="button" class="button quiet" onClick={share}>
              <Icon name="link" /> <span class="label">Share</span>
            </button>
            <ThemeSwitch />
            <IconButton icon="help" label="Help" onClick={() => openDialog(<HelpDialog />)} />
          </>
        )}
      </div>
      <VersionSwitch />
    </header>
  );
}
