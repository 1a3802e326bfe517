import { WasmDisassembler } from "wasmparser/dist/esm/WasmDis.js";
import { BinaryReader } from "wasmparser/dist/esm/WasmParser.js";

export function disassemble(wasm: Uint8Array): string {
  const reader = new BinaryReader();
  reader.setData(wasm.slice().buffer, 0, wasm.length);
  return new WasmDisassembler().disassemble(reader);
}
