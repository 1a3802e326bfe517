export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The folder of a path, with its final slash; empty at the top. */
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

export const isLua = (path: string): boolean => /(\.(lua|rockspec)|(^|\/)[^./]+)$/i.test(path);

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(`${folder}/`);

export const tidyPath = (path: string): string =>
  path
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");

/** A path inside the project, which can also be unpacked from a zip without leaving its folder. */
export const isValidPath = (path: string): boolean =>
  path.length > 0 &&
  path.length <= 1024 &&
  path === tidyPath(path) &&
  !/\p{Cc}|(^|\/)\.\.(\/|$)/u.test(path);

/** The folders that hold a path, outermost first. */
export const ancestorsOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
