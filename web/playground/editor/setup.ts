import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars } from "@codemirror/view";
import { isLua } from "../files/paths.ts";
import { lessonId } from "../state/project.ts";
import { narrow } from "../state/view.ts";
import { breakpointGutter } from "./breakpoints.ts";
import { luaColours } from "./colours.ts";
import { lazily } from "./lazily.ts";
import { sourceMarks } from "./marks.ts";
import { nameColours } from "./names.ts";
import { problems } from "./problems.tsx";

export function fileExtensions(file: string, readOnly: boolean): Extension {
  const holdsLua = readOnly || isLua(file);
  return [
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": `Code of ${file}`, tabindex: "0" }),
    breakpointGutter(file),
    sourceMarks(file),
    narrow.peek() || lessonId.peek() ? EditorView.lineWrapping : [],
    // Room for the compiler's message, so that it never covers the line being typed.
    EditorView.scrollMargins.of(() => ({ bottom: 44 })),
    highlightActiveLine(),
    highlightSpecialChars(),
    isLua(file) && !readOnly ? problems : [],
    holdsLua ? [luaColours, nameColours] : [],
    lazily((aids, missed) => [
      aids.inAnyFile,
      aids.commands(missed),
      holdsLua ? aids.inLuaFile : [],
    ]),
  ];
}
