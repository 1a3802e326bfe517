import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { narrow } from "../state/view.ts";
import { assistance } from "./assistance.ts";
import { breakpointGutter } from "./breakpoints.ts";
import { sourceMarks } from "./marks.ts";
import { nameColours } from "./names.ts";
import { problems } from "./problems.tsx";
import { luaSyntax } from "./syntax.ts";

export const luaColours: Extension = [luaSyntax, syntaxHighlighting(classHighlighter)];

export const isLua = (file: string): boolean => /(\.(lua|rockspec)|(^|\/)[^./]+)$/i.test(file);

export function fileExtensions(file: string, readOnly: boolean): Extension {
  return [
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": `Code of ${file}`, tabindex: "0" }),
    breakpointGutter(file),
    sourceMarks(file),
    narrow.peek() ? EditorView.lineWrapping : [],
    history(),
    isLua(file) && !readOnly ? problems : [],
    search({ top: true }),
    highlightActiveLine(),
    highlightSpecialChars(),
    keymap.of([
      ...closeBracketsKeymap,
      // The page runs the program on this key.
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...searchKeymap,
      ...historyKeymap,
      indentWithTab,
    ]),
    readOnly || isLua(file)
      ? [luaColours, indentOnInput(), bracketMatching(), closeBrackets(), nameColours, assistance]
      : [],
  ];
}
