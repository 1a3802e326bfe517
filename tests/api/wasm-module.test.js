import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

const wasm = readFileSync(new URL("../../web/lib/generated/lunette_bg.wasm", import.meta.url));

// A guard against growth, a little above the size in docs/performance.md.
test("the wasm is valid and at most 350 kB gzipped", () => {
  expect(WebAssembly.validate(wasm)).toBe(true);
  expect(gzipSync(wasm, { level: 9 }).length).toBeLessThanOrEqual(350_000);
});
