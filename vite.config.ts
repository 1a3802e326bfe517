import { join } from "node:path";
import { VitePWA } from "vite-plugin-pwa";
import { defineConfig } from "vitest/config";

const path = (relative: string) => join(import.meta.dirname, relative);
const tests = (folder: string) => `${folder}/**/*.test.{js,ts}`;

function project(name: string, include: string[], exclude: string[] = []) {
  const test = { name, include, exclude, testTimeout: 120_000, hookTimeout: 300_000 };
  return { extends: true, root: path("."), test } as const;
}

export default defineConfig({
  root: path("web/playground"),
  base: "./",
  cacheDir: path("node_modules/.vite"),
  resolve: { alias: [{ find: /^lunette$/, replacement: path("web/lib/index.ts") }] },
  build: {
    outDir: path("dist"),
    emptyOutDir: true,
    target: "es2022",
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.md" },
  },
  plugins: [
    VitePWA({
      injectRegister: "script-defer",
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,css,js,wasm,svg}"],
        maximumFileSizeToCacheInBytes: 16 * 1024 * 1024,
        ignoreURLParametersMatching: [/./],
        navigateFallback: null,
        clientsClaim: true,
        inlineWorkboxRuntime: true,
      },
    }),
  ],
  worker: { format: "es" },
  test: {
    root: path("."),
    projects: [
      project("node", [tests("tests")], [tests("tests/e2e"), tests("tests/external")]),
      project("browser", [tests("tests/e2e")]),
      project("external", [tests("tests/external")]),
    ],
  },
});
