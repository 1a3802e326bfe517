import type { Source } from "./types.ts";

export const utf8Encoder = new TextEncoder();

/** Keeps a leading byte order mark, which is data like any other. */
export const newDecoder = (): TextDecoder => new TextDecoder("utf-8", { ignoreBOM: true });

const utf8Decoder = newDecoder();

/** Also for an array from another realm, which `instanceof` does not know. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === "Uint8Array";
}

export function isSource(value: unknown): value is Source {
  return typeof value === "string" || isBytes(value);
}

/** With replacement characters where the bytes are not UTF-8. */
export function toText(source: Source): string {
  return typeof source === "string" ? source : utf8Decoder.decode(source);
}

/** What a thrown value says, even if asking it throws again. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as Error | undefined)?.message;
    return typeof message === "string" ? message : String(thrown);
  } catch {
    return "JavaScript exception";
  }
}
