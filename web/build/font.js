// The page's own words are ASCII, so a first visit needs only half of the font.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { root } from "./run.js";

const WHOLE = "@fontsource-variable/figtree/files/figtree-latin-wght-normal.woff2";
/** The `unicode-range` in tokens.css lists the same characters. */
const CHARACTERS = `${String.fromCharCode(...Array.from({ length: 95 }, (_, n) => 32 + n))}·…`;

/** @returns {import("vite").Plugin} Makes the font that stylesheets know as `figtree-ascii.woff2`. */
export function asciiFont() {
  const file = join(root, "node_modules/.cache/figtree-ascii.woff2");
  return {
    name: "ascii-font",
    apply: (_, { mode }) => mode !== "test",
    async config() {
      const require = createRequire(import.meta.url);
      const subset = await require("subset-font")(
        readFileSync(require.resolve(WHOLE)),
        CHARACTERS,
        {
          variationAxes: { wght: { min: 400, max: 700 } },
          keepFeatures: ["kern", "tnum"],
        },
      );
      mkdirSync(dirname(file), { recursive: true });
      // Several builds may run at once, and none must read half a file.
      writeFileSync(file + process.pid, subset);
      renameSync(file + process.pid, file);
      return { resolve: { alias: { "figtree-ascii.woff2": file } } };
    },
  };
}
