import { ancestorsOf } from "./paths.ts";

export interface Row {
  path: string;
  isFolder: boolean;
  depth: number;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The tree's visible lines, in order: at each level, folders and then files. */
export function rowsOf(
  files: readonly string[],
  folders: readonly string[],
  isOpen: (folder: string) => boolean,
): Row[] {
  const allFolders = new Set([...folders, ...[...files, ...folders].flatMap(ancestorsOf)]);
  const children = new Map<string, Row[]>();
  const sorted = [...[...allFolders].sort(byName), ...[...files].sort(byName)];
  for (const [index, path] of sorted.entries()) {
    const ancestors = ancestorsOf(path);
    const parent = ancestors.at(-1) ?? "";
    const siblings = children.get(parent) ?? [];
    siblings.push({ path, isFolder: index < allFolders.size, depth: ancestors.length });
    children.set(parent, siblings);
  }
  const below = (folder: string): Row[] =>
    (children.get(folder) ?? []).flatMap((row) =>
      row.isFolder && isOpen(row.path) ? [row, ...below(row.path)] : [row],
    );
  return below("");
}
