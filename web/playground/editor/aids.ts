// What only someone who types needs. It is loaded by lazily.ts.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { search, searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { assistance } from "./assistance.ts";

export { startCompletion } from "@codemirror/autocomplete";
export { liveCompletion } from "./live-completion.ts";

export const finding: Extension = [search({ top: true }), keymap.of(searchKeymap)];

export const writingLua: Extension = [
  closeBrackets(),
  Prec.high(keymap.of(closeBracketsKeymap)),
  assistance,
];
