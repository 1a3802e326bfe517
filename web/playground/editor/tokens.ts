import { StringStream } from "@codemirror/streamparser";
import { keywords } from "../../worker/text.ts";

export interface State {
  /** What ends the long string, long comment or continued string that the line starts in. */
  closer: string;
  inComment: boolean;
  /** For each open block or bracket, the indentation of the line that opened it. */
  open: number[];
}

const OPENS = /^(do|then|else|repeat|function|[({[])$/;
const CLOSES = /^(end|until|else|elseif|[)}\]])$/;
const NUMBER = /^(0x[\da-f.]+(p[-+]?\d+)?|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)/i;
/** `global` is a keyword only where a declaration follows it. */
const DECLARATION = /^\s*(\*|<\s*\w+\s*>|(?!(and|or|then|do|end|in|else|elseif|until)\b)[a-z_])/i;
const DEEPEST = 200;
/** Of a longer line, only the start is coloured. */
const LONGEST_LINE = 10_000;
/** Only a long bracket, or a backslash in a string, can carry something over to the next line. */
const MAY_CONTINUE = /\[=*\[|\\(z\s*)?$/;

export const startState = (): State => ({ closer: "", inComment: false, open: [] });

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

export function token(stream: StringStream, state: State): string | null {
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

export interface Colour {
  from: number;
  to: number;
  className: string;
}

/** The keywords, literals and comments in the lines that are between two offsets. */
export function* colours(lines: Iterable<string>, from = 0, to = Infinity): Iterable<Colour> {
  const state = startState();
  let start = 0;
  for (const line of lines) {
    if (start > to) return;
    const isWanted = start + line.length >= from;
    if (isWanted || state.closer || MAY_CONTINUE.test(line)) {
      const stream = new StringStream(line, 4, 2);
      for (; !stream.eol() && stream.pos < LONGEST_LINE; stream.start = stream.pos) {
        const style = token(stream, state);
        if (!isWanted || !style || style === "variableName") continue;
        yield { from: start + stream.start, to: start + stream.pos, className: `tok-${style}` };
      }
    }
    start += line.length + 1;
  }
}
