import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { baseName } from "../files/paths.ts";
import { decode, usesCrlf } from "../files/text.ts";
import {
  activeFile,
  closeFile,
  lessonId,
  openFile,
  openFiles,
  project,
  readFile,
  readOnlyFiles,
} from "../state/project.ts";
import { sidebarOpen, toggleSidebar } from "../state/view.ts";
import { type Tab, Tabs } from "../ui/tabs.tsx";
import { ProblemBar } from "./problems.tsx";
import { mountEditor } from "./view.ts";

function FileTabs(): JSX.Element {
  const paths = openFiles.value;
  const isUnique = (path: string): boolean =>
    paths.every((other) => other === path || baseName(other) !== baseName(path));
  const tabs: Tab<string>[] = [
    ...paths.map((path) => ({
      id: path,
      title: isUnique(path) ? baseName(path) : path,
      hint: path,
      close: paths.length > 1 ? () => closeFile(path) : undefined,
    })),
    ...Array.from(readOnlyFiles.value.keys(), (id) => ({ id, title: id, hint: "Read-only" })),
  ];
  const active = activeFile.value;
  if (!tabs.some(({ id }) => id === active)) {
    tabs.push({ id: active, title: active, hint: "Read-only", close: () => closeFile(active) });
  }
  return <Tabs label="Open files" tabs={tabs} selected={active} onSelect={openFile} />;
}

function FileFacts(): JSX.Element {
  const content = readFile(activeFile.value) ?? "";
  const facts = [
    !project.value.files.has(activeFile.value) && "read-only",
    typeof content !== "string" && "Latin-1",
    decode(content).startsWith("\ufeff") && "BOM",
    usesCrlf(content) && "CRLF",
  ].filter(Boolean);
  return <>{facts.length > 0 && <span class="chip">{facts.join(" · ")}</span>}</>;
}

export function Editor(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mountEditor(host.current as HTMLElement), []);
  return (
    <section class="pane editor" aria-label="Editor">
      <div class="pane-head">
        <FileTabs />
        <FileFacts />
        {lessonId.value && !sidebarOpen.value && (
          <button type="button" class="button small" onClick={toggleSidebar}>
            Lesson
          </button>
        )}
        <span class="legend" title="How names are coloured">
          <span class="name-local">local</span>
          <span class="name-upvalue">upvalue</span>
          <span class="name-global">global</span>
        </span>
      </div>
      <div class="editor-host" ref={host} />
      <ProblemBar />
    </section>
  );
}
