// Ways to tell the package how a JS value is to appear in Lua.

import { conversionBits } from "./options.ts";
import type { Conversion, NativeLibrary } from "./types.ts";

export type AnyFunction = (...args: never[]) => unknown;

export class Multiple {
  readonly values: readonly unknown[];

  constructor(values: readonly unknown[]) {
    this.values = values;
  }
}

/** Returns several values, or none, from a JS function. */
export function multi(...values: unknown[]): Multiple {
  return new Multiple(values);
}

export class Float {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

/** A number that is a float in Lua even if it is whole. */
export function float(value: number): Float {
  return new Float(value);
}

export class Exposed<T extends object = object> {
  readonly object: T;
  readonly members: ReadonlySet<unknown>;
  readonly isReadOnly: boolean;

  constructor(object: T, members: Iterable<unknown>, isReadOnly: boolean) {
    this.object = object;
    this.members = new Set(members);
    this.isReadOnly = isReadOnly;
  }
}

/** How each of some objects was exposed. */
export type Exposures = ReadonlyMap<object, Exposed>;

/** Lets Lua read, write and call the named members of a live object, and no others. */
export function expose<T extends object>(
  object: T,
  members: readonly (keyof T & (string | number))[],
  options: { readOnly?: boolean } = {},
): Exposed<T> {
  if (Object(object) !== object || !Array.isArray(members)) {
    throw new TypeError("expose takes an object and an array of its members' names");
  }
  return new Exposed(object, members, options.readOnly ?? false);
}

export class Library implements NativeLibrary {
  readonly symbols: NativeLibrary["symbols"];

  constructor(symbols: NativeLibrary["symbols"]) {
    this.symbols = symbols;
  }
}

/** An entry of the file map that stands where a `.so` would, with functions named `luaopen_...`. */
export function nativeLibrary(symbols: NativeLibrary["symbols"]): NativeLibrary {
  return new Library(symbols);
}

export const conventions = new WeakMap<AnyFunction, number>();

/** The same function, but with its arguments converted in another way when Lua calls it. */
export function hostFunction<Args extends unknown[], Result>(
  implementation: (...args: Args) => Result,
  options: Conversion,
): (...args: Args) => Result {
  const wrapper = (...args: Args) => implementation(...args);
  conventions.set(wrapper as AnyFunction, conversionBits(options));
  return wrapper;
}

/** A JS exception on its way through Lua. */
export class Thrown {
  readonly error: object;

  constructor(error: object) {
    this.error = error;
  }
}
