import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

const wasm = readFileSync(new URL("../../web/lib/generated/lunette_bg.wasm", import.meta.url));

test("the wasm is valid and at most 250 kB gzipped", () => {
  expect(WebAssembly.validate(wasm)).toBe(true);
  expect(gzipSync(wasm, { level: 9 }).length).toBeLessThanOrEqual(250_000);
});
