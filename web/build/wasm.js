// Builds the crate into web/lib/generated. LUNETTE_QUICK=1 compiles faster, skips wasm-opt and
// keeps function names for profilers.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addInstanceFactory } from "./glue.js";
import { namedByPlace } from "./order.js";
import { root, run } from "./run.js";

const quick = process.env.LUNETTE_QUICK === "1";
const profile = quick ? "quick" : "release";
const target = "wasm32-unknown-unknown";
const output = join(root, "web/lib/generated");
const stampFile = join(output, "stamp");

run("cargo", ["build", "--lib", "-p", "lunette", "--target", target, "--profile", profile]);

const metadata = run("cargo", ["metadata", "--no-deps", "--format-version=1"], { capture: true });
const compiled = join(JSON.parse(metadata).target_directory, target, profile, "lunette.wasm");

const hash = createHash("sha256");
const inputs = [
  compiled,
  import.meta.filename,
  join(root, "web/build/glue.js"),
  join(root, "web/build/order.js"),
  join(root, "crate/bindgen/src/main.rs"),
  join(root, "crate/bindgen/src/panics.rs"),
];
for (const input of inputs) hash.update(readFileSync(input));
const stamp = hash.digest("hex");

if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  rmSync(output, { recursive: true, force: true });
  run("cargo", ["run", "-p", "lunette-bindgen", "--profile", "tool", "--", compiled, output]);
  addInstanceFactory(output);
  if (!quick) {
    const wasm = join(output, "lunette_bg.wasm");
    const wasmOpt = join(root, "node_modules/binaryen/bin/wasm-opt");
    // Engines compile a function when it is first called, so rare code must stay out of its caller.
    const inlining = ["--one-caller-inline-max-function-size", "20"];
    // The first kilobyte is the far end of the stack. Zeros compress better than segments do.
    const memory = ["--low-memory-unused", "--skip-pass=memory-packing"];
    const finish = ["--reorder-functions-by-name", "--strip-debug", "--strip-producers"];
    writeFileSync(wasm, namedByPlace(readFileSync(wasm)));
    run(process.execPath, [
      wasmOpt,
      ...inlining,
      ...memory,
      "-Os",
      "-Os",
      ...finish,
      wasm,
      "-o",
      wasm,
    ]);
  }
  writeFileSync(stampFile, stamp);
}
