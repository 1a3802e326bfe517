import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { lessonId } from "../state/project.ts";
import { narrow } from "../state/view.ts";
import { breakpointGutter } from "./breakpoints.ts";
import { lazily } from "./lazily.ts";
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
    narrow.peek() || lessonId.peek() ? EditorView.lineWrapping : [],
    // Room for the compiler's message, so that it never covers the line being typed.
    EditorView.scrollMargins.of(() => ({ bottom: 44 })),
    history(),
    isLua(file) && !readOnly ? problems : [],
    lazily((aids) => aids.finding),
    highlightActiveLine(),
    highlightSpecialChars(),
    keymap.of([
      // The page runs the program on this key.
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),

      ...historyKeymap,
      indentWithTab,
    ]),
    readOnly || isLua(file)
      ? [
          luaColours,
          indentOnInput(),
          bracketMatching(),
          nameColours,
          lazily((aids) => aids.writingLua),
        ]
      : [],
  ];
}
