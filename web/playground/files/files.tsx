import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { EnvironmentDialog, withParts, zipAction } from "../on-demand/index.ts";
import { activeFile, openFile, project, writtenFiles, writtenTab } from "../state/project.ts";
import { openDialog } from "../ui/dialog.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { addFiles } from "./changes.ts";
import { tidyPath } from "./paths.ts";
import { attempt, FileTree, startCreating } from "./tree.tsx";

const WRITTEN_SHOWN = 500;

const variableCount = computed(() => Object.keys(project.value.environ).length);

function WrittenFiles(): JSX.Element | null {
  const written = [...writtenFiles.value];
  if (written.length === 0) return null;
  return (
    <>
      <h3 class="eyebrow">Written by the program</h3>
      {written.slice(0, WRITTEN_SHOWN).map(([path, content]) => (
        <div key={path} class="tree-row" aria-current={activeFile.value === writtenTab(path)}>
          <Icon name="file" />
          <button
            type="button"
            class="grow ellipsis"
            title={path}
            onClick={() => openFile(writtenTab(path))}
          >
            {path}
          </button>
          <IconButton
            small
            icon="plus"
            label={`Keep ${path} in the project`}
            onClick={() => attempt(() => addFiles(new Map([[tidyPath(path), content]])))}
          />
        </div>
      ))}
      {written.length > WRITTEN_SHOWN && <p class="tree-row muted">The rest are in the zip.</p>}
    </>
  );
}

export function Files(): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <section class="files" aria-label="Project">
      <div class="pane-head">
        <h2 class="eyebrow grow">Files</h2>
        <IconButton small icon="newFile" label="New file" onClick={() => startCreating("file")} />
        <IconButton
          small
          icon="newFolder"
          label="New folder"
          onClick={() => startCreating("folder")}
        />
        <IconButton
          small
          icon="upload"
          label="Add files or a zip"
          onClick={() => chooser.current?.click()}
        />
        <IconButton small icon="download" label={zipAction.label} onClick={zipAction.perform} />
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            const chosen = [...(currentTarget.files ?? [])];
            withParts(({ takeChosen }) => takeChosen(chosen));
            currentTarget.value = "";
          }}
        />
      </div>
      <div class="file-list">
        <FileTree />
        <WrittenFiles />
      </div>
      <button
        type="button"
        class="tree-row muted"
        onClick={() => openDialog(<EnvironmentDialog />)}
      >
        <Icon name="sliders" />
        <span class="grow ellipsis">Environment variables</span>
        {variableCount.value > 0 && <span class="chip">{variableCount}</span>}
      </button>
    </section>
  );
}

/** Takes files that are dropped anywhere on the page. */
export function DropZone(): JSX.Element | null {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // The editor would paste the file's text.
      event.stopPropagation();
      setHovering(event.type === "dragover");
      if (event.type !== "drop") return;
      // The items can be read only during the event.
      const dropped = Array.from(
        event.dataTransfer.items,
        (item) => item.webkitGetAsEntry() ?? item.getAsFile(),
      );
      withParts(({ takeDropped }) => takeDropped(dropped));
    }
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return hovering ? <div class="drop-zone">Drop files, a folder or a zip</div> : null;
}
