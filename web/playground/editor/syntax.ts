import { StreamLanguage, type StringStream } from "@codemirror/language";
import { keywords } from "../../worker/text.ts";

interface State {
  /** What ends the long string, long comment or continued string that the line starts in. */
  closer: string;
  inComment: boolean;
  /** For each open block or bracket, the indentation of the line that opened it. */
  open: number[];
}

const OPENS = /^(do|then|else|repeat|function|[({[])$/;
const CLOSES = /^(end|until|else|elseif|[)}\]])$/;
const CLOSES_LINE = /^\s*((end|until|else|elseif)\b|[)}\]])/;
const NUMBER = /^(0x[\da-f.]+(p[-+]?\d+)?|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)/i;
/** `global` is a keyword only where a declaration follows it. */
const DECLARATION = /^\s*(\*|<\s*\w+\s*>|(?!(and|or|then|do|end|in|else|elseif|until)\b)[a-z_])/i;
const DEEPEST = 200;

function longText(stream: StringStream, state: State): string {
  if (stream.skipTo(state.closer)) {
    stream.match(state.closer);
    state.closer = "";
  } else stream.skipToEnd();
  return state.inComment ? "comment" : "string";
}

function quotedText(stream: StringStream, state: State): string {
  while (!stream.eol()) {
    const character = stream.next();
    if (character === state.closer) break;
    if (character !== "\\") continue;
    if (stream.match(/^(z\s*)?$/)) return "string";
    stream.next();
  }
  state.closer = "";
  return "string";
}

function word(stream: StringStream): string {
  const text = stream.current();
  if (text === "nil" || text === "true" || text === "false") return "atom";
  if (keywords.includes(text)) return "keyword";
  return text === "global" && stream.match(DECLARATION, false) ? "keyword" : "variableName";
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer.startsWith("]")) return longText(stream, state);
  if (state.closer) return quotedText(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^(--)?\[=*\[/)) {
    state.inComment = stream.current().startsWith("--");
    state.closer = `]${stream.current().replace(/[^=]/g, "")}]`;
    return longText(stream, state);
  }
  if (stream.match(/^(--|#!).*/)) return "comment";
  if (stream.eat(/["']/)) {
    state.closer = stream.current();
    return quotedText(stream, state);
  }
  if (stream.match(/^\.\.\.?/)) return null;
  if (stream.match(NUMBER)) return "number";
  if (stream.match(/^(<\s*(const|close)\s*>|::\s*\w+\s*::)/)) return "keyword";

  const style = stream.match(/^\w+/) ? word(stream) : null;
  if (!style) stream.next();
  if (CLOSES.test(stream.current())) state.open.pop();
  if (OPENS.test(stream.current()) && state.open.length < DEEPEST) {
    state.open.push(stream.indentation());
  }
  return style;
}

export const luaSyntax = StreamLanguage.define<State>({
  name: "lua",
  startState: () => ({ closer: "", inComment: false, open: [] }),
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
