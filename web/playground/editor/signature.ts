// While the arguments of a library function are typed, shows its parameters.
import { type EditorState, type Extension, StateField } from "@codemirror/state";
import { showTooltip, type Tooltip } from "@codemirror/view";
import { project } from "../state/project.ts";
import { inText } from "./completion.ts";
import { nameAt } from "./names.ts";
import { reference } from "./reference.ts";

/** How far back the call's bracket is looked for. */
const REACH = 500;

/** The innermost call that is open at the cursor, and the number of commas since its bracket. */
function openCall(state: EditorState): { bracket: number; commas: number } | undefined {
  const { head } = state.selection.main;
  const start = Math.max(state.doc.lineAt(head).from, head - REACH);
  const open: { bracket: number; commas: number }[] = [];
  for (const { 0: sign, index } of state.sliceDoc(start, head).matchAll(/[()[\]{},]/g)) {
    if (inText(state, start + index + 1)) continue;
    const innermost = open.at(-1);
    if ("([{".includes(sign)) open.push({ bracket: start + index, commas: 0 });
    else if (sign !== ",") open.pop();
    else if (innermost) innermost.commas++;
  }
  return open.findLast(({ bracket }) => state.sliceDoc(bracket, bracket + 1) === "(");
}

function hintAt(state: EditorState): Tooltip | null {
  const call = openCall(state);
  if (!call) return null;
  const before = state.sliceDoc(Math.max(0, call.bracket - 40), call.bracket);
  const name = /[\w.:]*$/.exec(before)?.[0].split("..").at(-1) ?? "";
  const pos = call.bracket - name.length;
  const help = reference(project.value.version).get(name);
  const parameters = help && /\((.+)\)/.exec(help.signature)?.[1]?.split(", ");
  if (!parameters || (nameAt(state, pos)?.kind ?? "global") !== "global") return null;
  const current = Math.min(call.commas, parameters.length - Number(parameters.at(-1) === "..."));

  function create(): { dom: HTMLElement } {
    const dom = document.createElement("code");
    dom.className = "cm-signature";
    dom.append(`${name}(`);
    for (const [index, parameter] of parameters?.entries() ?? []) {
      if (index > 0) dom.append(", ");
      dom.appendChild(document.createElement(index === current ? "b" : "span")).append(parameter);
    }
    dom.append(")");
    return { dom };
  }
  return { pos, above: true, create };
}

/** It comes with typing, and goes when the cursor is moved. */
export const signatureHint: Extension = StateField.define<Tooltip | null>({
  create: () => null,
  update(hint, transaction) {
    if (transaction.isUserEvent("input.type") || (hint && transaction.docChanged)) {
      return hintAt(transaction.state);
    }
    return transaction.selection ? null : hint;
  },
  provide: (field) => showTooltip.from(field),
});
