import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = join(import.meta.dirname, "programs");

/** Debian keeps each library's files here, and links to them for other versions. */
export const libraryFolder = process.env.LUA_LIBRARIES ?? "/usr/share/lua/5.1";

const longString = (text) => `[=========[\n${text}]=========]`;
const modulePath = (name) => join(libraryFolder, `${name.replaceAll(".", "/")}.lua`);
const required = (source) =>
  Array.from(source.matchAll(/require[\s(]*["']([\w.]+)["']/g), (match) => match[1]);

/**
 * A chunk that puts the libraries that `source` needs in package.preload. Every engine takes them
 * this way, so none is timed on its file system.
 */
function preloader(source) {
  const names = new Set(required(source));
  const lines = [];
  for (const name of names) {
    if (!existsSync(modulePath(name))) continue;
    const text = readFileSync(modulePath(name), "utf8");
    for (const dependency of required(text)) names.add(dependency);
    const chunk = `assert(load(${longString(text)}, "@${name}"))`;
    lines.push(`package.preload["${name}"] = function(...) return ${chunk}(...) end`);
  }
  return lines.join("\n");
}

function readProgram(file) {
  const source = readFileSync(join(folder, file), "utf8");
  const name = file.replaceAll("\\", "/").replace(/\.lua$/, "");
  return {
    name,
    group: name.startsWith("classic/") ? "classic" : "application",
    version: /^-- lua: (.*)$/m.exec(source)?.[1] ?? "5.5",
    result: /^-- result: (.*)$/m.exec(source)[1],
    missing: required(source).find((library) => !existsSync(modulePath(library))),
    prelude: preloader(source),
    source,
  };
}

export const programs = readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith(".lua"))
  .sort()
  .map(readProgram);

/** The program as a script that prints its result, then the seconds that it took. */
export const asScript = ({ prelude, source }) => `${prelude}
local start = os.clock()
print(assert(load(${longString(source)}))())
print(os.clock() - start)`;
