import { strFromU8, strToU8 } from "fflate";
import type { Content } from "./project.ts";

/** A file that is not UTF-8 is shown as Latin-1: one character for each byte. */
export const decode = (content: Content): string =>
  typeof content === "string" ? content : strFromU8(content, true);

/** The reverse of `decode`, for text that came from `original`. Past Latin-1, it turns to UTF-8. */
export const encode = (original: Content, text: string): Content =>
  typeof original === "string" || /[\u0100-\uffff]/.test(text) ? text : strToU8(text, true);

/** Blanks the byte order mark and the `#` line that `lua` skips in a file. No offset moves. */
export const withoutPreamble = (text: string): string =>
  text.replace(/^(\ufeff|\xef\xbb\xbf)?(#[^\r\n]*)?/, (preamble) => " ".repeat(preamble.length));

export const keywords = (
  "and break do else elseif end false for function goto if in local nil not or repeat return " +
  "then true until while"
).split(" ");
