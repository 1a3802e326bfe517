import { computed, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { reportProblem } from "../state/notices.ts";
import { activeFile, changeProject, openFile, project } from "../state/project.ts";
import { jump, uncoverCode } from "../state/view.ts";
import { Icon, IconButton } from "../ui/icon.tsx";
import { createFile, createFolder, remove, rename } from "./changes.ts";
import { baseName, folderOf, tidyPath } from "./paths.ts";
import { type Row, rowsOf } from "./rows.ts";

interface Naming {
  label: string;
  initial: string;
  /** The row that the field stands in for. */
  replaces?: string;
  commit(path: string): void;
  /** Once it is done, the user types in the editor. */
  opensFile?: boolean;
}

const naming = signal<Naming | null>(null);
const collapsed = signal<ReadonlySet<string>>(new Set());
const selected = signal("");
activeFile.subscribe((path) => {
  selected.value = path;
});

// Joined into strings, so that typing in a file does not redraw the tree.
const filePaths = computed(() => [...project.value.files.keys()].join("\n"));
const folders = computed(() => project.value.folders);
const entry = computed(() => project.value.entry);
const rows = computed(() =>
  rowsOf(filePaths.value.split("\n"), folders.value, (folder) => !collapsed.value.has(folder)),
);

export function attempt(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    reportProblem(error);
    return false;
  }
}

export function startCreating(kind: "file" | "folder"): void {
  const row = rows.value.find(({ path }) => path === selected.value);
  naming.value = {
    label: `Name of the new ${kind}`,
    initial: row?.isFolder ? `${row.path}/` : folderOf(row?.path ?? ""),
    commit: kind === "file" ? createFile : createFolder,
    opensFile: kind === "file",
  };
}

function startRenaming(path: string): void {
  const commit = (to: string): void => rename(path, to);
  naming.value = { label: `New name of ${path}`, initial: path, replaces: path, commit };
}

function setOpen(folder: string, open: boolean): void {
  const others = [...collapsed.value].filter((path) => path !== folder);
  collapsed.value = new Set(open ? others : [...others, folder]);
}

function activate({ path, isFolder }: Row): void {
  selected.value = path;
  if (isFolder) setOpen(path, collapsed.value.has(path));
  else openFile(path);
  if (!isFolder) uncoverCode();
}

function focusSelected(): void {
  setTimeout(() => document.querySelector<HTMLElement>(".tree-row[tabindex='0']")?.focus());
}

function focusEditor(): void {
  uncoverCode();
  setTimeout(() => {
    jump.value = { file: activeFile.value, line: 1 };
  });
}

function NameField({ task }: { task: Naming }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    const extension = task.initial.search(/\.[^./]*$|$/);
    field.current?.setSelectionRange(folderOf(task.initial).length, extension);
  }, [task]);

  function finish(text: string): boolean {
    if (naming.value !== task) return false;
    const path = tidyPath(text.trim());
    if (text !== task.initial && path && !attempt(() => task.commit(path))) return false;
    if (text !== task.initial && !task.opensFile) selected.value = path;
    naming.value = null;
    return true;
  }

  return (
    <input
      ref={field}
      class="field mono"
      aria-label={task.label}
      defaultValue={task.initial}
      spellcheck={false}
      autocapitalize="off"
      onBlur={({ currentTarget }) => finish(currentTarget.value) || finish(task.initial)}
      onKeyDown={(event) => {
        event.stopPropagation();
        const text = { Enter: event.currentTarget.value, Escape: task.initial }[event.key];
        if (text === undefined || !finish(text)) return;
        event.preventDefault();
        if (task.opensFile && text !== task.initial) focusEditor();
        else focusSelected();
      }}
    />
  );
}

function onKeyDown(event: KeyboardEvent, row: Row): void {
  const move = (index: number): void => {
    selected.value = rows.value[index]?.path ?? row.path;
  };
  const index = rows.value.indexOf(row);
  const isOpen = row.isFolder && !collapsed.value.has(row.path);
  const parent = rows.value.findIndex(({ path }) => `${path}/` === folderOf(row.path));
  const action = {
    ArrowUp: () => move(index - 1),
    ArrowDown: () => move(index + 1),
    Home: () => move(0),
    End: () => move(rows.value.length - 1),
    ArrowLeft: () => (isOpen ? setOpen(row.path, false) : move(parent)),
    ArrowRight: () => (isOpen ? move(index + 1) : setOpen(row.path, true)),
    Enter: () => activate(row),
    " ": () => activate(row),
    F2: () => startRenaming(row.path),
    Delete: () => attempt(() => remove(row.path)),
  }[event.key];
  if (!action || event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
  if (!naming.value) focusSelected();
}

function RowActions({ row: { path, isFolder } }: { row: Row }): JSX.Element {
  return (
    <span class="row-actions">
      {!isFolder && path !== entry.value && (
        <IconButton
          small
          icon="play"
          label="Make this the entry file"
          onClick={() => changeProject({ entry: path })}
        />
      )}
      <IconButton small icon="pencil" label="Rename" onClick={() => startRenaming(path)} />
      <IconButton small icon="trash" label="Delete" onClick={() => attempt(() => remove(path))} />
    </span>
  );
}

function Item({ row, isSelected }: { row: Row; isSelected: boolean }): JSX.Element {
  const { path, isFolder, depth } = row;
  const isOpen = !collapsed.value.has(path);
  const isEntry = path === entry.value;
  const task = naming.value?.replaces === path ? naming.value : null;
  return (
    <div
      class="tree-row"
      role="treeitem"
      title={path}
      aria-label={baseName(path) + (isEntry ? ", entry" : "")}
      aria-level={depth + 1}
      aria-selected={isSelected}
      aria-expanded={isFolder ? isOpen : undefined}
      tabIndex={isSelected ? 0 : -1}
      style={{ "--depth": task ? 0 : depth }}
      onClick={({ target }) => (target as Element).closest("button, input") || activate(row)}
      onKeyDown={(event) => onKeyDown(event, row)}
    >
      {task ? (
        <NameField task={task} />
      ) : (
        <>
          <Icon name={isFolder ? (isOpen ? "down" : "right") : "file"} />
          <span class="grow ellipsis">{baseName(path)}</span>
          {isEntry && <span class="chip">entry</span>}
          {isSelected && <RowActions row={row} />}
        </>
      )}
    </div>
  );
}

export function FileTree(): JSX.Element {
  const current = rows.value.find(({ path }) => path === selected.value) ?? rows.value[0];
  return (
    <>
      {naming.value && !naming.value.replaces && (
        <div class="tree-row">
          <NameField task={naming.value} />
        </div>
      )}
      <div role="tree" aria-label="Files">
        {rows.value.map((row) => (
          <Item key={row.path} row={row} isSelected={row === current} />
        ))}
      </div>
    </>
  );
}
