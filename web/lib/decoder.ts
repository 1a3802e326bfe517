// Reads a reply from Lua. It runs no code of the user's, so nothing can overwrite the reply meanwhile.

import type { Bridge } from "./bridge.ts";
import { LuaError } from "./error.ts";
import { PIECE, type Watch } from "./limits.ts";
import * as wire from "./protocol.ts";
import type { Runtime } from "./runtime.ts";
import { toText } from "./text.ts";
import type { Frame, Limits, Source } from "./types.ts";
import { Exposed, Thrown } from "./wrappers.ts";

/** By length, for strings so short that a loop beats a call to TextDecoder. */
const CODES = Array.from({ length: 33 }, (_, length) => new Array<number>(length).fill(0));

/** Making a handle takes about as long as copying this many bytes. */
const HANDLE_COST = 2048;

const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export interface Report {
  traceback: string;
  frames: Frame[];
}

type Members = Record<string, unknown>;

export class Decoder {
  /** These three are the reply's header. */
  kind = 0;
  flags = 0;
  number = 0;
  /** The exposed objects in the last list. */
  exposures: Map<object, Exposed> | undefined;

  readonly #bridge: Bridge;
  readonly #runtime: Runtime;
  #position = 0;
  #known: unknown[] | undefined;
  /** Each table to fill, followed by its tag and its size. */
  #pending: unknown[] | undefined;
  #keepsWrappers = false;
  #limits: Limits | undefined;
  readonly #watch: Watch;

  constructor(bridge: Bridge, runtime: Runtime) {
    this.#bridge = bridge;
    this.#watch = bridge.watch;
    this.#runtime = runtime;
  }

  /** Gives the kind of the reply. */
  open(address: number): number {
    this.#runtime.refresh();
    const { bytes, view } = this.#runtime;
    this.kind = bytes[address] as number;
    this.flags = bytes[address + 1] as number;
    this.number = view.getUint32(address + 2, true);
    this.#position = address + 6;
    return this.kind;
  }

  byte(): number {
    return this.#runtime.bytes[this.#position++] as number;
  }

  u32(): number {
    return this.#runtime.view.getUint32(this.#skip(4), true);
  }

  report(): Report {
    const text = () => {
      const length = this.u32();
      return toText(this.#text(this.#skip(length), length));
    };
    const traceback = text();
    const frames = Array.from({ length: this.u32() }, (): Frame => {
      const [file, line, name] = [text(), this.u32(), text()];
      return { file, ...(line && { line }), ...(name && { name }) };
    });
    return { traceback, frames };
  }

  /** Functions that are new to JS take `limits` for their calls. */
  values(keepsWrappers = false, limits?: Limits): unknown[] {
    this.#keepsWrappers = keepsWrappers;
    this.#limits = limits;
    this.#known = this.#pending = this.exposures = undefined;
    try {
      const values = this.#list(this.u32());
      if (this.#known) this.#fillTables();
      return values;
    } catch (error) {
      throw this.#giveUp(error);
    }
  }

  #giveUp(error: unknown): unknown {
    this.#known = this.#pending = undefined;
    this.#bridge.handles.releaseUnseen();
    if (!(error instanceof RangeError)) return error;
    return new LuaError("conversion", `cannot convert a value this large: ${error.message}`);
  }

  /** Most lists are short, and a literal is the quickest way to make an array. */
  #list(count: number): unknown[] {
    if (count === 1) return [this.#value()];
    if (count === 2) return [this.#value(), this.#value()];
    const values = [];
    while (values.length < count) values.push(this.#item());
    return values;
  }

  #fillTables(): void {
    const pending = this.#pending ?? [];
    for (let index = 0; index < pending.length; index += 3) {
      this.#fill(pending[index], pending[index + 1] as number, pending[index + 2] as number);
    }
    this.#known = this.#pending = undefined;
  }

  #skip(size: number): number {
    const start = this.#position;
    this.#position = start + size;
    return start;
  }

  #item(): unknown {
    this.#watch.tick();
    return this.#value();
  }

  #value(): unknown {
    const tag = this.byte();
    switch (tag) {
      case wire.INT32:
        return this.#runtime.view.getInt32(this.#skip(4), true);
      case wire.FLOAT:
        return this.#runtime.view.getFloat64(this.#skip(8), true);
      case wire.TEXT: {
        const length = this.u32();
        return this.#text(this.u32(), length);
      }
      case wire.KNOWN:
        return this.#known?.[this.u32()];
      case wire.NIL:
        return undefined;
      case wire.FALSE:
      case wire.TRUE:
        return tag === wire.TRUE;
      default:
        return this.#rareValue(tag);
    }
  }

  #rareValue(tag: number): unknown {
    switch (tag) {
      case wire.NULL:
        return null;
      case wire.INT64:
        return this.#runtime.view.getBigInt64(this.#skip(8), true);
      case wire.BYTES: {
        const [length, start] = [this.u32(), this.u32()];
        return this.#bytes(start, length);
      }
      case wire.REMEMBER:
        return this.#remember(this.#value());
      case wire.HANDLE:
        this.#watch.tick(HANDLE_COST);
        return this.#bridge.handles.get(this.u32(), this.byte(), this.#limits);
      case wire.HOST_OBJECT:
        return this.#hostValue(this.#bridge.hostValues.get(this.u32()));
      default: {
        const table = tag === wire.RECORD ? {} : tag === wire.LIST ? [] : new Map();
        this.#pending ??= [];
        this.#pending.push(table, tag, this.u32());
        return this.#remember(table);
      }
    }
  }

  #remember(value: unknown): unknown {
    this.#known ??= [];
    this.#known.push(value);
    return value;
  }

  #hostValue(value: unknown): unknown {
    if (this.#keepsWrappers) return value;
    if (value instanceof Thrown) return value.error;
    if (!(value instanceof Exposed)) return value;
    this.exposures ??= new Map();
    this.exposures.set(value.object, value);
    this.#bridge.hostValues.noteUnwrapped(value);
    return value.object;
  }

  /** Gives the bytes if they are not UTF-8, or are more than a JS string can hold. */
  #text(start: number, length: number): Source {
    const { bytes } = this.#runtime;
    const codes = CODES[length];
    if (codes) {
      let seen = 0;
      for (let index = 0; index < length; index++) {
        const code = bytes[start + index] as number;
        seen |= code;
        codes[index] = code;
      }
      if (seen < 0x80) return String.fromCharCode.apply(null, codes);
    }
    let text = "";
    for (let from = start, to = start; from < start + length; from = to) {
      to = Math.min(from + PIECE, start + length);
      // A piece ends where a character does, which is after three more bytes at most.
      const last = Math.min(to + 3, start + length);
      while (to < last && (bytes[to] as number) >> 6 === 0b10) to++;
      this.#watch.tick(to - from);
      try {
        text += strictDecoder.decode(bytes.subarray(from, to));
      } catch {
        return this.#bytes(start, length);
      }
    }
    return text;
  }

  #bytes(start: number, length: number): Uint8Array {
    const { bytes } = this.#runtime;
    if (length <= PIECE) {
      this.#watch.tick(length);
      return bytes.slice(start, start + length);
    }
    return this.#watch.copy(bytes.subarray(start, start + length), new Uint8Array(length));
  }

  #fill(table: unknown, tag: number, size: number): void {
    if (tag === wire.LIST) {
      for (let index = 0; index < size; index++) (table as unknown[]).push(this.#item());
    } else if (tag === wire.MAP) {
      for (let index = 0; index < size; index++) {
        (table as Map<unknown, unknown>).set(this.#value(), this.#item());
      }
    } else {
      for (let index = 0; index < size; index++) {
        const name = this.#value() as string;
        const value = this.#item();
        if (name !== "__proto__") (table as Members)[name] = value;
        else defineField(table as Members, name, value);
      }
    }
  }
}

function defineField(object: Members, name: string, value: unknown): void {
  Object.defineProperty(object, name, {
    value,
    enumerable: true,
    writable: true,
    configurable: true,
  });
}
