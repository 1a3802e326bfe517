import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateRawSync, gzipSync } from "node:zlib";
import { preview } from "vite";
import { root } from "../../web/build/run.js";

/** Builds the site, and serves it under a sub-path, as a static host would. */
export async function serveSite() {
  const outDir = mkdtempSync(join(tmpdir(), "lunette-site-"));
  const vite = join(root, "node_modules/vite/bin/vite.js");
  execFileSync(process.execPath, [vite, "build", "--outDir", outDir, "--logLevel", "error"], {
    cwd: root,
    env: { ...process.env, NODE_ENV: "production", VITEST: "" },
  });
  const server = await preview({
    configFile: false,
    appType: "mpa",
    base: "/some/folder/",
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return {
    url: server.resolvedUrls.local[0],
    folder: outDir,
    async close() {
      await server.close();
      rmSync(outDir, { recursive: true });
    },
  };
}

export const codeLink = (source) => `#code=${encodeURIComponent(source)}`;

/** A link as docs/formats.md describes it, made without the page's own code. */
export const linkTo = (fields) =>
  `#v1.${deflateRawSync(JSON.stringify(fields)).toString("base64url")}`;

/** The gzipped bytes of the files at these addresses: of the wasm, and of the rest. */
export function weigh(site, urls) {
  const bytes = { wasm: 0, page: 0 };
  for (const url of new Set(urls)) {
    const path = join(site.folder, url.slice(site.url.length) || "index.html");
    bytes[path.endsWith(".wasm") ? "wasm" : "page"] += gzipSync(readFileSync(path)).length;
  }
  return bytes;
}
