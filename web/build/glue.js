// wasm-bindgen's glue serves one instance. A recording needs an instance of its own, so this makes
// the glue a function.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} folder Holds what wasm-bindgen wrote. */
export function addInstanceFactory(folder) {
  const file = join(folder, "lunette.js");
  const enumeration = /^(\/\*\*\n( \*.*\n)*)?export const \w+ = Object\.freeze\([^)]*\);$/gm;
  const glue = readFileSync(file, "utf8");
  const body = glue
    .replace(enumeration, "")
    .replace(/^(import|export \{).*$/gm, "")
    .replace(/^export /gm, "");
  const factory = `export function newGlue() {\n${body}\nreturn { State, init: __wbg_init, initSync, compiled: () => wasmModule };\n}`;
  writeFileSync(file, [...(glue.match(enumeration) ?? []), factory].join("\n"));
  appendFileSync(
    join(folder, "lunette.d.ts"),
    "\nexport function newGlue(): { State: typeof State; init: typeof __wbg_init; initSync: typeof initSync; compiled(): WebAssembly.Module };\n",
  );
}
