// The JS functions and objects that one state holds, and what Lua may do with the objects.

import { isCopied } from "./kinds.ts";
import { isSource, messageOf, toText } from "./text.ts";
import { type AnyFunction, Exposed, Thrown } from "./wrappers.ts";

type Members = Record<string, unknown>;

/** An error whose message Lua gets as a string, with the position of the script's line. */
export class Misuse {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

const NOT_EXPOSED = "attempt to index an opaque JS object (the host did not 'expose' its members)";

const methods = new WeakMap<Exposed, Map<AnyFunction, AnyFunction>>();

/** Takes both `object:method()` and `object.method()`. */
function methodOf(exposed: Exposed, method: AnyFunction): AnyFunction {
  const known = methods.get(exposed) ?? new Map<AnyFunction, AnyFunction>();
  const { object } = exposed;
  const bound = (...args: unknown[]) => {
    const result = Reflect.apply(method, object, args[0] === object ? args.slice(1) : args);
    const hide = (value: unknown) => (value === object ? exposed : value);
    return result instanceof Promise ? result.then(hide) : hide(result);
  };
  if (!known.has(method)) methods.set(exposed, known.set(method, bound));
  return known.get(method) as AnyFunction;
}

function index(self: unknown, key: unknown): unknown {
  if (self instanceof Thrown) {
    if (key === "message") return messageOf(self.error);
    const { name } = self.error as Error;
    return key === "name" && typeof name === "string" ? name : undefined;
  }
  if (!(self instanceof Exposed)) throw new Misuse(NOT_EXPOSED);
  if (!self.members.has(key)) return undefined;
  const member = (self.object as Members)[key as string];
  if (member === self.object) return self;
  return typeof member === "function" ? methodOf(self, member as AnyFunction) : member;
}

function newIndex(self: unknown, key: unknown, value: unknown): void {
  if (!(self instanceof Exposed)) throw new Misuse(NOT_EXPOSED);
  const object = self.object as Members;
  const isWritable =
    !self.isReadOnly && self.members.has(key) && typeof object[key as string] !== "function";
  const name = typeof key === "string" || typeof key === "number" ? key : "?";
  if (!isWritable) throw new Misuse(`cannot set member '${name}' of a JS object`);
  object[name] = value instanceof Exposed ? value.object : value;
}

function describe(self: unknown): string {
  return self instanceof Thrown ? messageOf(self.error).toWellFormed() : "userdata: JS object";
}

function concat(...operands: unknown[]): string {
  const texts = operands.map((operand) => {
    if (operand instanceof Thrown) return describe(operand);
    if (isSource(operand)) return toText(operand);
    if (typeof operand === "number" || typeof operand === "bigint") return operand;
    throw new Misuse("attempt to concatenate a userdata value");
  });
  return texts.join("");
}

/** They have the first numbers, in the order of crate/src/engine/foreign.rs, and see wrappers. */
export const METAMETHODS: readonly AnyFunction[] = [index, newIndex, describe, concat];

export class HostValues {
  readonly #values: (object | undefined)[] = [...METAMETHODS];
  readonly #numbers = new Map<object, number>();
  readonly #free: number[] = [];
  #guards: WeakMap<object, Exposed> | undefined;

  /** Lua has given JS the object behind an exposure. A copy of it would show every member. */
  noteUnwrapped(exposed: Exposed): void {
    if (!isCopied(exposed.object)) return;
    this.#guards ??= new WeakMap();
    this.#guards.set(exposed.object, exposed);
  }

  /** What Lua is to get instead of a copy, if JS passes such an object back. */
  guardOf(object: object): Exposed | undefined {
    return this.#guards?.get(object);
  }

  get(number: number): object | undefined {
    return this.#values[number];
  }

  find(value: object): number | undefined {
    return this.#numbers.get(value);
  }

  add(value: object): number {
    const number = this.#free.pop() ?? this.#values.length;
    this.#values[number] = value;
    this.#numbers.set(value, number);
    return number;
  }

  remove(number: number): void {
    const value = this.#values[number];
    if (!value || number < METAMETHODS.length) return;
    this.#values[number] = undefined;
    this.#numbers.delete(value);
    this.#free.push(number);
  }

  clear(): void {
    this.#values.length = 0;
    this.#numbers.clear();
  }
}
