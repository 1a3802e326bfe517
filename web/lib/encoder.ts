// Writes JS values as a message for Lua.

import type { Bridge } from "./bridge.ts";
import { LuaError } from "./error.ts";
import { anchorOf } from "./handles.ts";
import { isMap, isPlain } from "./kinds.ts";
import { memoryError, PIECE, type Watch } from "./limits.ts";
import * as wire from "./protocol.ts";
import { isBytes, utf8Encoder } from "./text.ts";
import { type AnyFunction, conventions, type Exposures, Float, Multiple } from "./wrappers.ts";

const INITIAL_SIZE = 256;
/** Below this length, a loop beats a call to TextEncoder. */
const SHORT_TEXT = 40;
const MAX_PATH_STEPS = 24;
/** The least that a table takes in Lua, and each of its items. */
const TABLE_BYTES = 32;
const ITEM_BYTES = 16;

/** A table whose contents are still to be written, and the way to it. */
interface Pending {
  source: object;
  size: number;
  /** Names for an object, and keys and values in turn for a Map. */
  keys: readonly unknown[] | undefined;
  index: number;
  parent: Pending | undefined;
  key: unknown;
}

/** Names the nth value of a list, for a message about it. */
export type Namer = (index: number) => string;

function stepText(key: unknown): string {
  if (typeof key !== "string") return typeof key === "object" ? "[...]" : `[${String(key)}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export class Encoder {
  bytes = new Uint8Array(INITIAL_SIZE);
  view = new DataView(this.bytes.buffer);
  length = 0;
  /** The host values that got their numbers for this message. */
  added: number[] | undefined;

  readonly #bridge: Bridge;
  #known: Map<object | string, number> | undefined;
  #pending: Pending[] | undefined;
  #exposures: Exposures | undefined;
  #namer: Namer = String;
  #parent: Pending | undefined;
  #key: unknown;
  #tableBytes = 0;
  readonly #watch: Watch;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
    this.#watch = bridge.watch;
  }

  /** Objects in `exposures` came out of Lua as those, and go back as them. */
  encode(values: readonly unknown[], namer: Namer, exposures?: Exposures): void {
    this.#namer = namer;
    this.#exposures = exposures;
    this.view.setUint32(0, values.length, true);
    this.length = 4;
    this.#tableBytes = 0;
    for (let index = 0; index < values.length; index++) {
      this.#key = index;
      this.#value(values[index]);
    }
    if (this.#pending) for (const table of this.#pending) this.#contents(table);
  }

  /** Lets go of the message's values. */
  reset(): void {
    this.#known = this.#pending = this.#parent = this.#key = this.#exposures = undefined;
    this.added = undefined;
    if (this.bytes.length > wire.MAX_KEPT) this.#use(new Uint8Array(INITIAL_SIZE));
  }

  /** The error for the Map with this index, one of whose keys Lua has refused. */
  keyError(index: number): LuaError {
    const table = this.#pending?.find((pending) => pending.index === index);
    if (!table) return new LuaError("conversion", "a table's key cannot be nil or NaN");
    [this.#parent, this.#key] = [table.parent, table.key];
    return this.#error("it has a key that is nil or NaN, or two that are the same in Lua");
  }

  #error(reason: string): LuaError {
    const steps: unknown[] = [];
    let key = this.#key;
    for (let table = this.#parent; table; table = table.parent) {
      steps.push(key);
      key = table.key;
    }
    const path = steps.slice(0, MAX_PATH_STEPS).reverse().map(stepText).join("");
    const gap = steps.length > MAX_PATH_STEPS ? "[...]" : "";
    const root = this.#namer(key as number);
    return new LuaError("conversion", `cannot convert ${root}${gap}${path}: ${reason}`);
  }

  #use(bytes: Uint8Array<ArrayBuffer>): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }

  #reserve(size: number): void {
    if (this.length + size > this.bytes.length) this.#grow(this.length + size);
  }

  #grow(size: number): void {
    if (size > this.#bridge.maxMessageSize) throw memoryError();
    const bytes = new Uint8Array(Math.max(size, this.length * 2));
    this.#use(this.#watch.copy(this.bytes.subarray(0, this.length), bytes));
  }

  #tagged(tag: number, number: number): void {
    this.bytes[this.length] = tag;
    this.view.setUint32(this.length + 1, number, true);
    this.length += 5;
  }

  #byte(byte: number): void {
    this.bytes[this.length++] = byte;
  }

  #item(value: unknown): void {
    this.#watch.tick();
    this.#value(value);
  }

  #value(value: unknown): void {
    this.#reserve(9);
    if (typeof value === "number") this.#number(value);
    else if (typeof value === "string") this.#text(value);
    else if (typeof value === "boolean") this.#byte(value ? wire.TRUE : wire.FALSE);
    else if (value === undefined) this.#byte(wire.NIL);
    else if (value === null) this.#byte(this.#bridge.keepsNulls ? wire.NULL : wire.NIL);
    else if (typeof value === "object") this.#object(value);
    else if (typeof value === "function") this.#reference(value);
    else if (typeof value === "bigint") this.#bigint(value);
    else throw this.#error("Lua has no symbols");
  }

  #number(value: number): void {
    // An integer would lose the sign of -0.
    if ((value | 0) === value && (value !== 0 || 1 / value > 0)) {
      this.#tagged(wire.INT32, value);
    } else if (value !== 0 && Number.isSafeInteger(value)) {
      this.#tagged(wire.INT64, value >>> 0);
      this.view.setInt32(this.length, Math.floor(value / 2 ** 32), true);
      this.length += 4;
    } else {
      this.#float(value);
    }
  }

  #float(value: number): void {
    this.#byte(wire.FLOAT);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  #bigint(value: bigint): void {
    if (BigInt.asIntN(64, value) !== value) throw this.#error("it does not fit in 64 bits");
    this.#byte(wire.INT64);
    this.view.setBigInt64(this.length, value, true);
    this.length += 8;
  }

  #text(text: string): void {
    const count = text.length;
    this.#reserve(5 + count);
    if (count <= SHORT_TEXT) {
      const { bytes } = this;
      const start = this.length + 5;
      let seen = 0;
      for (let index = 0; index < count; index++) {
        const code = text.charCodeAt(index);
        seen |= code;
        bytes[start + index] = code;
      }
      if (seen < 0x80) {
        this.#tagged(wire.TEXT, count);
        this.length += count;
        return;
      }
    }
    this.#longText(text);
  }

  #longText(text: string): void {
    const header = this.length;
    this.#tagged(wire.TEXT, 0);
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = start + PIECE;
      // Keeps a surrogate pair together.
      if (end < text.length && (text.codePointAt(end - 1) as number) > 0xffff) end++;
      this.#piece(text.length > PIECE ? text.slice(start, end) : text, text.length - start);
    }
    this.view.setUint32(header + 1, this.length - header - 5, true);
  }

  /** `left` is the length of this piece and those to follow. */
  #piece(text: string, left: number): void {
    if (!text.isWellFormed()) throw this.#error("it has a lone surrogate, which UTF-8 lacks");
    this.#watch.tick(text.length);
    for (let rest = text; rest;) {
      // Engines are quickest with room for the worst. For a huge text, first hope for ASCII.
      const isHuge = rest === text && text.length * 3 > wire.MAX_KEPT / 2;
      this.#reserve(isHuge ? left + 3 : rest.length * 3);
      const { read, written } = utf8Encoder.encodeInto(rest, this.bytes.subarray(this.length));
      this.length += written;
      rest = rest.slice(read);
    }
  }

  /** Refers to a name or a table that came earlier, or else gives it the next index. */
  #isRepeat(value: object | string): boolean {
    this.#known ??= new Map();
    const index = this.#known.get(value);
    if (index === undefined) this.#known.set(value, this.#known.size);
    else this.#tagged(wire.KNOWN, index);
    return index !== undefined;
  }

  #object(value: object): void {
    const exposed = this.#exposures?.get(value) ?? this.#bridge.hostValues.guardOf(value);
    if (exposed) {
      this.#reference(exposed);
    } else if (Array.isArray(value)) {
      if (!this.#isRepeat(value)) this.#table(wire.LIST, value, value.length, undefined);
    } else if (isPlain(value)) {
      if (this.#isRepeat(value)) return;
      const names = Object.keys(value);
      this.#table(wire.RECORD, value, names.length, names);
    } else if (isBytes(value)) {
      this.#reserve(5 + value.length);
      this.#tagged(wire.BYTES, value.length);
      this.#watch.copy(value, this.bytes, this.length);
      this.length += value.length;
    } else if (isMap(value)) {
      if (this.#isRepeat(value)) return;
      const entries = this.#entriesOf(value);
      this.#table(wire.MAP, value, entries.length / 2, entries);
    } else if (value instanceof Float) {
      this.#float(value.value);
    } else if (value instanceof Multiple) {
      throw this.#error("multi() is only for what a function returns");
    } else {
      this.#reference(value);
    }
  }

  /** A getter that runs before they are written could change the Map. */
  #entriesOf(map: Map<unknown, unknown>): unknown[] {
    const entries: unknown[] = [];
    for (const [key, value] of map) {
      this.#watch.tick();
      entries.push(key, value);
    }
    return entries;
  }

  #table(tag: number, source: object, size: number, keys: Pending["keys"]): void {
    // A sparse array, or getters that make ever more objects, may stand for any amount of work.
    this.#tableBytes += TABLE_BYTES + size * ITEM_BYTES;
    if (this.#tableBytes > this.#bridge.memoryLimit) throw memoryError();
    const index = (this.#known?.size ?? 0) - 1;
    this.#pending ??= [];
    this.#pending.push({ source, size, keys, index, parent: this.#parent, key: this.#key });
    this.#tagged(tag, size);
  }

  #contents(table: Pending): void {
    const { source, size, keys } = table;
    this.#parent = table;
    if (!keys) {
      this.#reserve(size);
      for (let index = 0; index < size; index++) {
        this.#key = index;
        this.#item((source as unknown[])[index]);
      }
    } else if (isMap(source)) {
      for (let index = 0; index < keys.length; index += 2) {
        this.#key = keys[index];
        this.#value(keys[index]);
        this.#item(keys[index + 1]);
      }
    } else {
      for (const name of keys as string[]) {
        this.#key = name;
        this.#name(name);
        this.#item((source as Record<string, unknown>)[name]);
      }
    }
  }

  #name(name: string): void {
    this.#reserve(6);
    if (this.#isRepeat(name)) return;
    this.#byte(wire.REMEMBER);
    this.#text(name);
  }

  #reference(value: object): void {
    const anchor = anchorOf(value);
    const isFunction = typeof value === "function";
    if (anchor?.bridge === this.#bridge) {
      if (anchor.number === 0) throw this.#error("its handle has been released");
      this.#tagged(wire.HANDLE, anchor.number);
      return;
    }
    if (anchor && !isFunction) throw this.#error("it belongs to another Lua state");
    const { hostValues } = this.#bridge;
    let number = hostValues.find(value);
    if (number === undefined) {
      number = hostValues.add(value);
      this.added ??= [];
      this.added.push(number);
    }
    this.#tagged(isFunction ? wire.HOST_FUNCTION : wire.HOST_OBJECT, number);
    if (isFunction) this.#byte(conventions.get(value as AnyFunction) ?? 0);
  }
}
