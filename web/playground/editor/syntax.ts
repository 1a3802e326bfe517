import { StreamLanguage } from "@codemirror/language";
import { type State, startState, token } from "./tokens.ts";

const CLOSES_LINE = /^\s*((end|until|else|elseif)\b|[)}\]])/;

/** For indenting, matching brackets and commenting out. */
export const luaSyntax = StreamLanguage.define<State>({
  name: "lua",
  startState,
  token,
  indent(state, line, { unit }) {
    if (state.closer) return null;
    const opener = state.open.at(-1);
    if (opener === undefined) return 0;
    return CLOSES_LINE.test(line) ? opener : opener + unit;
  },
  languageData: {
    commentTokens: { line: "--", block: { open: "--[[", close: "]]" } },
    indentOnInput: /^\s*(end\w?|until\w?|else\w?|elseif|[)}\]])$/,
  },
});
