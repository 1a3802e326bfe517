import type { Content } from "./project.ts";

// The "latin1" of TextDecoder is Windows-1252, which does not give each byte its own number.
const utf16 = new TextDecoder("utf-16le");

export const fromLatin1 = (bytes: Uint8Array): string => utf16.decode(new Uint16Array(bytes));

export const toLatin1 = (text: string): Uint8Array<ArrayBuffer> =>
  new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));

/** A file that is not UTF-8 is shown as Latin-1: one character for each byte. */
export const decode = (content: Content): string =>
  typeof content === "string" ? content : fromLatin1(content);

/** The reverse of `decode`, for text that came from `original`. Past Latin-1, it turns to UTF-8. */
export const encode = (original: Content, text: string): Content =>
  typeof original === "string" || /[\u0100-\uffff]/.test(text) ? text : toLatin1(text);

/** Blanks the byte order mark and the `#` line that `lua` skips in a file. No offset moves. */
export const withoutPreamble = (text: string): string =>
  text.replace(/^(\ufeff|\xef\xbb\xbf)?(#[^\r\n]*)?/, (preamble) => " ".repeat(preamble.length));

export const keywords = (
  "and break do else elseif end false for function goto if in local nil not or repeat return " +
  "then true until while"
).split(" ");
