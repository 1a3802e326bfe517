import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { decode, usesCrlf } from "../files/text.ts";
import {
  activeFile,
  closeFile,
  openFile,
  openFiles,
  readFile,
  readOnlyFiles,
} from "../state/project.ts";
import { type Tab, Tabs } from "../ui/tabs.tsx";
import { mountEditor } from "./view.ts";

function FileTabs(): JSX.Element {
  const paths = openFiles.value;
  const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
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
  return <Tabs label="Open files" tabs={tabs} selected={activeFile.value} onSelect={openFile} />;
}

function FileFacts(): JSX.Element {
  const content = readFile(activeFile.value) ?? "";
  const facts = [
    readOnlyFiles.value.has(activeFile.value) && "read-only",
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
        <span class="legend" title="How names are coloured">
          <span class="name-local">local</span>
          <span class="name-upvalue">upvalue</span>
          <span class="name-global">global</span>
        </span>
      </div>
      <div class="editor-host" ref={host} />
    </section>
  );
}
