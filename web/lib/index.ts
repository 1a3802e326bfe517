import init from "./generated/lunette.js";

await init({ module_or_path: new URL("./generated/lunette_bg.wasm", import.meta.url) });
