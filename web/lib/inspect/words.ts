// Values in words, for sentences and viewers.

import type { Seen } from "./types.ts";

const ESCAPES: Record<string, string> = {
  "\n": "\\n",
  "\t": "\\t",
  "\r": "\\r",
  '"': '\\"',
  "\\": "\\\\",
};

export const shorten = (text: string, limit: number): string =>
  text.length > limit ? `${text.slice(0, limit - 1).replace(/\p{Surrogate}$/u, "")}…` : text;

/** A Lua string literal. */
export function quote(text: string): string {
  const escaped = (char: string) =>
    ESCAPES[char] ?? `\\${String(char.charCodeAt(0)).padStart(3, "0")}`;
  return `"${text.replace(/["\\`]|[^ -~\u0080-\uffff]/g, escaped)}"`;
}

const KEYWORD =
  /^(and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;

const isName = (key: Seen): boolean =>
  key.type === "string" && /^[A-Za-z_]\w*$/.test(key.text ?? "") && !KEYWORD.test(key.text ?? "");

/** As a program might write it: `nil`, `1.5`, `"text"`, `rex`, or else `table #3`. */
export function showValue(value: Seen, limit = 40): string {
  if (value.type === "string") return quote(shorten(value.text ?? "", limit));
  if (value.text !== undefined) return value.text;
  if (value.name !== undefined) return shorten(value.name, limit);
  if (value.line !== undefined) return value.line ? `function (line ${value.line})` : "chunk";
  const type = value.type === "thread" ? "coroutine" : value.type;
  return value.id === undefined ? type : `${type} #${value.id}`;
}

/** As a table constructor would write it: `name` or `[1]`. */
export const showKey = (key: Seen, limit = 40): string =>
  isName(key) ? shorten(key.text ?? "", limit) : `[${showValue(key, limit)}]`;

/** Marks code in a sentence. */
export const code = (text: string): string => `\`${text.replaceAll("`", "'")}\``;

/** A value in a sentence. */
export function mention(value: Seen): string {
  if (value.name !== undefined || value.text !== undefined || value.type === "nil") {
    return code(showValue(value));
  }
  if (value.type !== "function") return showValue(value);
  if (value.line === undefined) return "a built-in function";
  return value.line ? `the function on line ${value.line}` : "a chunk";
}

/** A value that was fetched or stored, where its name alone might only repeat the variable's. */
export function mentionWithType(value: Seen): string {
  if (value.name === undefined) return mention(value);
  return `the ${value.type === "thread" ? "coroutine" : value.type} ${mention(value)}`;
}

export function listOf(items: string[], count = items.length): string {
  const shown = count > 5 ? [...items.slice(0, 4), `${count - 4} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}
