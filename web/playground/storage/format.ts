// Version 1 of the stored form of a project, described in docs/formats.md. It may only grow.
import type { Content, Project } from "../../worker/project.ts";
import { fromLatin1, toLatin1 } from "../../worker/text.ts";
import { isValidPath } from "../files/paths.ts";

/** The most that a link or an import may unpack to. */
export const MOST_BYTES = 16 * 1024 * 1024;
export const MOST_FILES = 10_000;

export type Settings = Omit<Project, "files">;

export const toBase64 = (bytes: Uint8Array): string => btoa(fromLatin1(bytes));
export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> => toLatin1(atob(text));

export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};

export const textOr = <T>(value: unknown, fallback: T): string | T =>
  typeof value === "string" ? value : fallback;

export function settingsOf({ entry, version, environ, folders }: Project): Settings {
  return { entry, version, environ, folders };
}

/** The likeliest file to run: `main.lua`, else the Lua file that is nearest the top. */
export function guessEntry(files: ReadonlyMap<string, Content>): string {
  const rank = (path: string): number =>
    (path.endsWith(".lua") ? 0 : 1000) +
    2 * path.split("/").length -
    Number(/(^|\/)main\.lua$/.test(path));
  return [...files.keys()].reduce((best, path) => (rank(path) < rank(best) ? path : best));
}

/** Settings that are missing or of the wrong type get their defaults. */
export function projectFrom(files: ReadonlyMap<string, Content>, settings: unknown): Project {
  const { entry, version, environ, folders } = fieldsOf(settings);
  const variables = Object.entries(fieldsOf(environ)).filter(
    ([, text]) => typeof text === "string",
  );
  const folderList: unknown[] = Array.isArray(folders) ? folders.slice(0, MOST_FILES) : [];
  return {
    files,
    entry: typeof entry === "string" && files.has(entry) ? entry : guessEntry(files),
    version: version === "5.4" ? "5.4" : "5.5",
    environ: Object.fromEntries(variables) as Record<string, string>,
    folders: folderList.map((folder) => textOr(folder, "")).filter(isValidPath),
  };
}

export function filesToJson(files: Project["files"]): Record<string, string | { base64: string }> {
  return Object.fromEntries(
    Array.from(files, ([path, content]) => [
      path,
      typeof content === "string" ? content : { base64: toBase64(content) },
    ]),
  );
}

export function filesFromJson(json: unknown): Map<string, Content> {
  const files = new Map<string, Content>();
  for (const [path, stored] of Object.entries(fieldsOf(json))) {
    const { base64 } = fieldsOf(stored);
    const content = typeof base64 === "string" ? fromBase64(base64) : textOr(stored, undefined);
    if (content === undefined || !isValidPath(path)) throw new TypeError(`Bad file: ${path}`);
    files.set(path, content);
  }
  if (files.size === 0 || files.size > MOST_FILES) throw new TypeError("Bad number of files");
  return files;
}
