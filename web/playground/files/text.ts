import type { Content } from "../../worker/project.ts";
import { decode, encode } from "../../worker/text.ts";

export { decode };

export const isBinary = (content: Content): boolean =>
  typeof content !== "string" && content.includes(0);

export const usesCrlf = (content: Content): boolean => /^[^\n]*\r\n/.test(decode(content));

/** The editor's text, saved with the line endings and, if it fits, the encoding of `original`. */
export function encodeLike(original: Content, text: string): Content {
  return encode(original, usesCrlf(original) ? text.replaceAll("\n", "\r\n") : text);
}

/** Converts offsets in a file's text to the editor's, where CRLF counts as one character. */
export function editorOffsets(text: string): (offset: number) => number {
  const returns = Array.from(text.matchAll(/\r\n/g), (match) => match.index);
  return (offset) => {
    let [low, high] = [0, returns.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((returns[middle] as number) < offset) low = middle + 1;
      else high = middle;
    }
    return offset - low;
  };
}
