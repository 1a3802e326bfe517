// What only someone who types needs. It is loaded by lazily.ts.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { assistance } from "./assistance.ts";
import { goToDefinition } from "./definition.ts";
import { liveCompletion } from "./live-completion.ts";
import { signatureHint } from "./signature.ts";
import { luaSyntax } from "./syntax.ts";
import "./aids.css";

export { startCompletion } from "@codemirror/autocomplete";
export { insertNewlineAndIndent } from "@codemirror/commands";
export { commands } from "./commands.ts";

export const inAnyFile: Extension = [
  search({ top: true }),
  keymap.of([...searchKeymap, indentWithTab]),
];

export const inLuaFile: Extension = [
  luaSyntax,
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  Prec.high(keymap.of(closeBracketsKeymap)),
  assistance,
  signatureHint,
  goToDefinition,
];

export const atPrompt: Extension = [luaSyntax, indentOnInput(), liveCompletion];
