import type { Project } from "../../worker/project.ts";
import {
  fieldsOf,
  filesFromJson,
  filesToJson,
  fromBase64,
  MOST_BYTES,
  projectFrom,
  settingsOf,
  textOr,
  toBase64,
} from "./format.ts";

/** A project, and how it was being looked at. */
export interface Snapshot {
  project: Project;
  name?: string;
  lesson?: string;
  file?: string;
  panel?: string;
  step?: number;
}

/** Its message is for the person who opened or made the link. */
export class LinkError extends Error {}

/** Firefox opens no address past 1 MiB. */
const LONGEST_LINK = 1_000_000;
/** Deflate expands at most about 1,000 times, so this bounds how far unpacking overshoots. */
const SLICE_BYTES = 4096;

/** FNV-1a. Raw deflate has no checksum, and a changed character can still unpack. */
function checksum(fields: object): number {
  const text = JSON.stringify(fields);
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash >>> 0;
}

async function deflate(json: Blob): Promise<Uint8Array> {
  const packed = json.stream().pipeThrough(new CompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(packed).arrayBuffer());
}

/** The fragment of a link, with its `#`. */
export async function encodeLink({ project, ...view }: Snapshot): Promise<string> {
  const fields = { files: filesToJson(project.files), ...settingsOf(project), ...view };
  const json = new Blob([JSON.stringify({ ...fields, check: checksum(fields) })]);
  const packed = json.size <= MOST_BYTES && toBase64(await deflate(json));
  if (!packed || packed.length > LONGEST_LINK) {
    throw new LinkError("This project is too large for a link.");
  }
  return `#v1.${packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

function slicesOf(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let start = 0;
  return new ReadableStream({
    pull(stream) {
      if (start < bytes.length) stream.enqueue(bytes.subarray(start, start + SLICE_BYTES));
      else stream.close();
      start += SLICE_BYTES;
    },
  });
}

async function unpack(payload: string): Promise<string> {
  const packed = fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = slicesOf(packed).pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let [text, size] = ["", 0];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_BYTES) throw new LinkError("This link is too large: it unpacks past 16 MB.");
    text += decoder.decode(part.value, { stream: true });
  }
  return text + decoder.decode();
}

export interface OpenedLink extends Snapshot {
  /** It unpacked, but not to what was shared. */
  altered?: boolean;
}

async function decodeVersion1(payload: string): Promise<OpenedLink> {
  const { check, ...fields } = fieldsOf(JSON.parse(await unpack(payload)));
  const { files, name, lesson, file, panel, step } = fields;
  return {
    project: projectFrom(filesFromJson(files), fields),
    name: textOr(name, undefined),
    lesson: textOr(lesson, undefined),
    file: textOr(file, undefined),
    panel: textOr(panel, undefined),
    step: Number.isSafeInteger(step) && Number(step) >= 0 ? Number(step) : undefined,
    altered: check !== undefined && check !== checksum(fields),
  };
}

/** People write these by hand, so a `%` that starts no escape is Lua's own. */
function decodeCode(encoded: string): OpenedLink {
  const source = encoded.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  return { project: projectFrom(new Map([["main.lua", source]]), {}) };
}

/** Gives nothing for a fragment that is not a link to code. */
export async function decodeLink(fragment: string): Promise<OpenedLink | undefined> {
  const [, version, payload = ""] = /^#v(\d+)(?:\.(.*))?$/s.exec(fragment) ?? [];
  try {
    if (fragment.startsWith("#code=")) return decodeCode(fragment.slice("#code=".length));
    if (version === undefined) return undefined;
    if (version === "1") return await decodeVersion1(payload);
    throw new LinkError("This link was made by a newer version of Lunette than this page.");
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError("This link is damaged or was cut short. Ask for it again, or for a zip.");
  }
}
