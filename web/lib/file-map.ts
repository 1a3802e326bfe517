import type { Bridge } from "./bridge.ts";
import { LuaError } from "./error.ts";
import { memoryError } from "./limits.ts";
import { isBytes, toText, utf8Encoder } from "./text.ts";
import type { FileMap, NativeLibrary, Source } from "./types.ts";
import { Library } from "./wrappers.ts";

function encodePath(path: string): Uint8Array {
  if (typeof path === "string" && /[^/]$/.test(path) && !path.includes("\0")) {
    return utf8Encoder.encode(path);
  }
  throw new TypeError(`${JSON.stringify(path)} is not the path of a file`);
}

function encodeContents(path: string, contents: unknown): Uint8Array {
  if (isBytes(contents)) return contents;
  if (typeof contents === "string" && contents.isWellFormed()) return utf8Encoder.encode(contents);
  const reason =
    typeof contents === "string"
      ? "it has a lone surrogate, which UTF-8 lacks"
      : "a file is a string, a Uint8Array or a nativeLibrary";
  throw new LuaError("conversion", `cannot convert files[${JSON.stringify(path)}]: ${reason}`);
}

/** The files in a state's own memory. */
export class MemoryFiles implements FileMap {
  readonly #bridge: Bridge;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  read(path: string): Uint8Array | undefined {
    return this.#bridge.state.readFile(encodePath(path));
  }

  readText(path: string): string | undefined {
    const bytes = this.read(path);
    return bytes && toText(bytes);
  }

  write(path: string, contents: Source | NativeLibrary): void {
    const { state, nativeLibraries, memoryLimit } = this.#bridge;
    const isLibrary = contents instanceof Library;
    if (isLibrary && !nativeLibraries.includes(contents)) nativeLibraries.push(contents);
    const bytes = isLibrary ? new Uint8Array() : encodeContents(path, contents);
    const library = isLibrary ? nativeLibraries.indexOf(contents) : undefined;
    if (bytes.length > memoryLimit || !state.writeFile(encodePath(path), bytes, library)) {
      throw memoryError();
    }
  }

  delete(path: string): boolean {
    return this.#bridge.state.deleteFile(encodePath(path));
  }

  list(): string[] {
    const paths = toText(this.#bridge.state.listFiles());
    return paths ? paths.split("\0") : [];
  }
}
