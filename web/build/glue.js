// wasm-bindgen's glue serves one instance. A recording needs an instance of its own, so this adds a
// copy of the glue as a function, which a bundler drops if nothing records.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} folder Holds what wasm-bindgen wrote. */
export function addInstanceFactory(folder) {
  const file = join(folder, "lunette.js");
  const body = readFileSync(file, "utf8")
    .replace(/^(import|export \{).*$/gm, "")
    .replace(/^export /gm, "");
  const factory = `
async function instantiate(module_or_path) {
${body}
const { memory } = await __wbg_init({ module_or_path });
return { State, memory };
}
export const anotherInstance = () => instantiate(wasmModule);
`;
  appendFileSync(file, factory);
  appendFileSync(
    join(folder, "lunette.d.ts"),
    "\nexport function anotherInstance(): Promise<{ State: typeof State; memory: WebAssembly.Memory }>;\n",
  );
}
