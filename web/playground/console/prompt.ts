import { Compartment, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { luaColours } from "../editor/colours.ts";
import { lazily, loadAids } from "../editor/lazily.ts";
import { luaWorker } from "../runtime/client.ts";
import { activity, answer, evaluate } from "../runtime/run.ts";
import { project } from "../state/project.ts";
import { recall, remember } from "./history.ts";

function replaceText(view: EditorView, text: string): void {
  const changes = { from: 0, to: view.state.doc.length, insert: text };
  view.dispatch({ changes, selection: { anchor: text.length } });
}

/** Lines are taken in order, even if they are typed faster than Lua answers. */
let submitted: Promise<unknown> = Promise.resolve();

function submit(view: EditorView): boolean {
  const text = view.state.doc.toString();
  if (activity.value === "reading") {
    replaceText(view, "");
    answer(text);
  } else if (text.trim()) {
    replaceText(view, "");
    submitted = submitted.then(() => take(view, text));
  }
  return true;
}

async function take(view: EditorView, text: string): Promise<void> {
  await whenNotRunning();
  if (activity.value === "reading") {
    answer(text);
    return;
  }
  const { version } = project.value;
  const unfinished = luaWorker.call((worker) => worker.isUnfinished(text, version));
  if (await unfinished.catch(() => false)) {
    const aids = await loadAids();
    const typedSince = view.state.doc.toString();
    replaceText(view, aids ? text : `${text}\n`);
    aids?.insertNewlineAndIndent(view);
    view.dispatch(view.state.replaceSelection(typedSince));
  } else {
    remember(text);
    void evaluate(text);
  }
}

async function whenNotRunning(): Promise<void> {
  let unsubscribe = (): void => {};
  await new Promise<void>((resolve) => {
    unsubscribe = activity.subscribe((now) => now !== "running" && resolve());
  });
  unsubscribe();
}

function browse(view: EditorView, direction: 1 | -1): boolean {
  const { doc, selection } = view.state;
  if (doc.lineAt(selection.main.head).number !== (direction === 1 ? 1 : doc.lines)) return false;
  const line = recall(direction, doc.toString());
  if (line !== undefined) replaceText(view, line);
  return true;
}

function endInput({ state }: EditorView): boolean {
  const applies = activity.value === "reading" && state.doc.length === 0;
  if (applies) answer(null);
  return applies;
}

const forCode: Extension = [
  luaColours,
  placeholder("Type some Lua, and press Enter"),
  lazily((aids) => aids.atPrompt),
];
const forInput = placeholder("The program is waiting for a line");

/** Puts the prompt in `parent`. Returns a function that removes it. */
export function mountPrompt(parent: HTMLElement): () => void {
  const purpose = new Compartment();
  const view = new EditorView({
    parent,
    extensions: [
      purpose.of(forCode),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Lua prompt" }),
      Prec.high(
        keymap.of([
          { key: "Enter", run: submit },
          { key: "ArrowUp", run: (target) => browse(target, 1) },
          { key: "ArrowDown", run: (target) => browse(target, -1) },
          { key: "Ctrl-d", run: endInput },
        ]),
      ),
      lazily((aids) => aids.commands()),
    ],
  });
  const unsubscribe = activity.subscribe((now) => {
    const wanted = now === "reading" ? forInput : forCode;
    if (purpose.get(view.state) !== wanted) view.dispatch({ effects: purpose.reconfigure(wanted) });
    if (now === "reading") view.focus();
  });
  return () => {
    unsubscribe();
    view.destroy();
  };
}
