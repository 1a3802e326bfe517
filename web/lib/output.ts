// Hands what Lua has written to the callbacks, or to the console.

import type { Write } from "./services.ts";
import { newDecoder, toText } from "./text.ts";
import type { LuaOptions } from "./types.ts";

/** A line this long goes to the console without waiting for its end. */
const MAX_LINE = 1 << 20;

class Stream {
  readonly #callback: LuaOptions["stdout"];
  readonly #method: "log" | "error";
  /** Holds the start of a character whose end is in the next write. */
  #decoder: TextDecoder | undefined;
  #line = "";

  constructor(callback: LuaOptions["stdout"], method: "log" | "error") {
    this.#callback = callback;
    this.#method = method;
  }

  write(bytes: Uint8Array): void {
    // Decoding a stream is far slower, and only needed once a write has ended outside ASCII.
    if ((bytes.at(-1) ?? 0) >= 0x80) this.#decoder ??= newDecoder();
    const text = this.#decoder?.decode(bytes, { stream: true }) ?? toText(bytes);
    const callback = this.#callback;
    if (callback) {
      callback(text, bytes);
      return;
    }
    const end = text.lastIndexOf("\n");
    if (end >= 0) console[this.#method](this.#line + text.slice(0, end));
    this.#line = end >= 0 ? text.slice(end + 1) : this.#line + text;
    if (this.#line.length > MAX_LINE) this.endLine();
  }

  endLine(): void {
    if (this.#line) console[this.#method](this.#line);
    this.#line = "";
  }
}

export class Output {
  readonly #stdout: Stream;
  readonly #stderr: Stream;
  readonly #writes: Write[];
  #next = 0;

  constructor({ stdout, stderr }: LuaOptions, writes: Write[]) {
    this.#stdout = new Stream(stdout, "log");
    this.#stderr = new Stream(stderr, "error");
    this.#writes = writes;
  }

  get isPending(): boolean {
    return this.#writes.length > 0;
  }

  /** If a callback throws, the rest is dropped. */
  deliver(): void {
    const writes = this.#writes;
    try {
      // A callback may run Lua that writes, and so comes back here.
      while (this.#next < writes.length) {
        const { isError, bytes } = writes[this.#next++] as Write;
        (isError ? this.#stderr : this.#stdout).write(bytes);
      }
    } finally {
      this.#next = writes.length = 0;
    }
  }

  /** The console takes only whole lines, so it gets the rest when a run ends. */
  endLines(): void {
    this.#stdout.endLine();
    this.#stderr.endLine();
  }
}
