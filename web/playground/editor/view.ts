import { EditorState, type StateEffect } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import type { Content } from "../../worker/project.ts";
import { decode, encodeLike, isBinary } from "../files/text.ts";
import { activeFile, findFile, openFile, project, readFile, writeFile } from "../state/project.ts";
import { cursor, highlight, jump, openings } from "../state/view.ts";
import { inEditor } from "./marks.ts";
import { fileExtensions } from "./setup.ts";

/** A file keeps its undo history, cursor and scroll position while another is shown. */
interface Buffer {
  content: Content;
  state: EditorState;
  scroll?: StateEffect<unknown>;
}

function reportCursor(file: string, { doc, selection }: EditorState, content: Content): void {
  const { head } = selection.main;
  const line = doc.lineAt(head).number;
  const hasReturns = content.length > doc.length;
  cursor.value = { file, line, offset: hasReturns ? head + line - 1 : head };
}

function createBuffer(file: string, content: Content): Buffer {
  function onUpdate({ state, docChanged, selectionSet }: ViewUpdate): void {
    buffer.state = state;
    if (docChanged) {
      buffer.content = encodeLike(buffer.content, state.doc.toString());
      writeFile(file, buffer.content);
    }
    if (docChanged || selectionSet) reportCursor(file, state, buffer.content);
  }
  const binary = isBinary(content);
  const buffer: Buffer = {
    content,
    state: EditorState.create({
      doc: binary ? `-- A binary file of ${content.length} bytes.` : decode(content),
      extensions: [
        fileExtensions(file, binary || !project.value.files.has(file)),
        EditorView.updateListener.of(onUpdate),
      ],
    }),
  };
  return buffer;
}

/** Puts the editor in `parent`, showing the active file. Returns a function that removes it. */
export function mountEditor(parent: HTMLElement): () => void {
  const view = new EditorView({ parent });
  const buffers = new Map<string, Buffer>();
  let shown: Buffer | undefined;

  function show(file: string): void {
    const content = readFile(file);
    if (content === undefined) {
      openFile(project.value.entry);
      return;
    }
    const known = buffers.get(file);
    const buffer = known?.content === content ? known : createBuffer(file, content);
    if (buffer === shown) return;
    if (shown) shown.scroll = view.scrollSnapshot();
    buffers.set(file, buffer);
    shown = buffer;
    view.setState(buffer.state);
    view.dispatch({ effects: buffer.scroll ?? [] });
    if (!buffer.scroll) view.scrollDOM.scrollTo(0, 0);
    reportCursor(file, buffer.state, content);
  }

  function reveal(name: string): boolean {
    const file = findFile(name);
    if (file === undefined) return false;
    openFile(file);
    show(file);
    return true;
  }

  const subscriptions = [
    openings.subscribe(() => buffers.clear()),
    effect(() => {
      const file = activeFile.value;
      readFile(file);
      untracked(() => show(file));
    }),
    highlight.subscribe((range) => {
      if (!range || !reveal(range.file)) return;
      const { from } = inEditor(range, view.state.doc);
      view.scrollDOM.scrollLeft = 0;
      view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 20, xMargin: 80 }) });
    }),
    jump.subscribe((target) => {
      if (!target || !reveal(target.file)) return;
      const { doc } = view.state;
      const line = doc.line(Math.max(1, Math.min(target.line, doc.lines)));
      const anchor = line.to - line.text.trimStart().length;
      const effects = EditorView.scrollIntoView(anchor, { y: "center" });
      view.dispatch({ selection: { anchor }, effects });
      if (!target.keepsFocus) view.focus();
      jump.value = null;
    }),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    view.destroy();
  };
}
