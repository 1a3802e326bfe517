import { strToU8, unzipSync, zipSync } from "fflate";
import { bytesOf, type Content, contentOf, type Project } from "../../worker/project.ts";
import { MOST_BYTES, MOST_FILES, projectFrom, settingsOf } from "../storage/format.ts";
import { isValidPath, tidyPath } from "./paths.ts";
import { decode } from "./text.ts";

const SETTINGS_FILE = ".lunette.json";

/** What archivers and version control leave in a folder. */
export const isClutter = (path: string): boolean =>
  /(^|\/)(__MACOSX|\.git|\.DS_Store|Thumbs\.db)(\/|$)/.test(path);

/** Gives a function to call with the size of each file, which throws once there is too much. */
export function importBudget(): (size: number) => void {
  let [files, bytes] = [0, 0];
  return (size) => {
    files += 1;
    bytes += size;
    if (files > MOST_FILES || bytes > MOST_BYTES) {
      throw new RangeError("That is too much to add: the limit is 16 MB, in 10,000 files.");
    }
  };
}

const shellWord = (text: string): string =>
  /^[\w./][\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** How a POSIX shell runs the project on real Lua, from the folder of its files. */
export function commandFor({ environ, entry }: Project): string {
  const variables = Object.entries(environ).map((pair) => shellWord(pair.join("=")));
  const script = shellWord(entry.startsWith("-") ? `./${entry}` : entry);
  return [...(variables.length > 0 ? ["env", "--", ...variables] : []), "lua", script].join(" ");
}

export function zipProject(project: Project): Uint8Array<ArrayBuffer> {
  const entries = Array.from(project.files, ([path, content]) => [path, bytesOf(content)] as const);
  const folders = project.folders.map((folder) => [`${folder}/`, new Uint8Array()] as const);
  const settings = { format: 1, ...settingsOf(project), command: commandFor(project) };
  const settingsFile = [SETTINGS_FILE, strToU8(`${JSON.stringify(settings, null, 2)}\n`)] as const;
  return zipSync(Object.fromEntries([settingsFile, ...entries, ...folders]));
}

export function unzip(archive: Uint8Array): Map<string, Content> {
  const charge = importBudget();
  const unpacked = unzipSync(archive, {
    filter({ name, size, originalSize }) {
      const wanted = !/[/\\]$/.test(name) && !isClutter(name);
      if (wanted) charge(Math.max(size, originalSize));
      return wanted;
    },
  });
  const files = new Map<string, Content>();
  for (const [name, bytes] of Object.entries(unpacked)) {
    if (!isValidPath(tidyPath(name))) throw new RangeError(`The zip has an unusable path: ${name}`);
    files.set(tidyPath(name), contentOf(bytes));
  }
  return files;
}

/** The project in a zip or folder, without the one folder that may wrap it all. */
export function projectIn(found: ReadonlyMap<string, Content>): Project {
  const wrapper = /^[^/]*\//.exec([...found.keys()][0] ?? "")?.[0] ?? "";
  const skip = [...found.keys()].every((path) => path.startsWith(wrapper)) ? wrapper.length : 0;
  const files = new Map(Array.from(found, ([path, content]) => [path.slice(skip), content]));
  const settings: unknown = JSON.parse(decode(files.get(SETTINGS_FILE) ?? "{}"));
  files.delete(SETTINGS_FILE);
  if (files.size === 0) throw new RangeError("There are no files in it.");
  return projectFrom(files, settings);
}
