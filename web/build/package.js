// Builds what npm publishes into package/: the library, its types and the command.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { root, run } from "./run.js";

const output = join(root, "package");
const generated = join(root, "web/lib/generated");
const wasm = join(generated, "lunette_bg.wasm");

// Node reads the file, which is quickest.
const besideTheCode = `export const defaultWasm = async () =>
  new URL(/* @vite-ignore */ "./lunette.wasm", import.meta.url);`;

// Everywhere else the wasm is part of the code: not every bundler copies assets, and a content
// security policy may forbid fetching one. Compressing it first makes up for base64 on the wire.
// Each millisecond here is a page's wait: a loop over the bytes takes ten, and so does a Response.
const embedded = `const fromBase64 = (text) => {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
};

export async function defaultWasm() {
  const { default: text, size } = await import("virtual:wasm");
  const { readable, writable } = new DecompressionStream("gzip");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  writer.write(Uint8Array.fromBase64?.(text) ?? fromBase64(text));
  writer.close();
  const wasm = new Uint8Array(size);
  for (let filled = 0; filled < size; ) {
    const { value } = await reader.read();
    wasm.set(value, filled);
    filled += value.length;
  }
  return wasm;
}`;

/**
 * @param {Record<string, string>} entry
 * @param {string} wasmSource The code that stands for web/lib/wasm-source.ts.
 * @param {string} sharedChunk The name of the one file that is not an entry.
 */
function bundle(entry, wasmSource, sharedChunk) {
  /** @type {import("vite").Plugin} */
  const plugin = {
    name: "wasm-source",
    enforce: "pre",
    resolveId: (id) => (id === "virtual:wasm" ? "\0wasm" : undefined),
    load(id) {
      if (id.endsWith("/web/lib/wasm-source.ts")) return wasmSource;
      if (id !== "\0wasm") return undefined;
      const bytes = readFileSync(wasm);
      const text = gzipSync(bytes, { level: 9 }).toString("base64");
      return `export const size = ${bytes.length}; export default "${text}";`;
    },
  };
  return build({
    configFile: false,
    root,
    logLevel: "warn",
    plugins: [plugin],
    build: {
      outDir: output,
      emptyOutDir: false,
      target: "es2022",
      minify: false,
      lib: { entry, formats: ["es"] },
      rolldownOptions: { external: /^node:/, output: { chunkFileNames: sharedChunk } },
    },
  });
}

rmSync(output, { recursive: true, force: true });
cpSync(wasm, join(output, "lunette.wasm"));
await bundle(
  { node: "web/lib/index.ts", command: "web/cli/main.ts" },
  besideTheCode,
  "node-library.js",
);
await bundle({ lunette: "web/lib/index.ts" }, embedded, "lunette-wasm.js");
run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "web/lib/tsconfig.json"]);
cpSync(join(generated, "lunette.d.ts"), join(output, "types/generated/lunette.d.ts"));
