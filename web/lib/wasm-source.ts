// Where the wasm comes from. The package's build for bundlers and browsers replaces this module
// with one that holds the wasm itself.

export const defaultWasm = async (): Promise<URL | BufferSource> =>
  new URL("./generated/lunette_bg.wasm", import.meta.url);
