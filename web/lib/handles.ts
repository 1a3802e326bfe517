// Lua objects that JS holds. Each has one handle, and is let go when that is collected.

import type { Bridge } from "./bridge.ts";
import { DISPOSE } from "./dispose.ts";
import { Operation } from "./generated/lunette.js";
import { checkArguments, checkRunOptions, conversionBits } from "./options.ts";
import { Pressure } from "./pressure.ts";
import { Convert } from "./protocol.ts";
import { Run } from "./run.ts";
import { toText } from "./text.ts";
import type {
  CallOptions,
  Conversion,
  Limits,
  LuaFunction,
  LuaHandle,
  LuaTable,
  Source,
} from "./types.ts";

export interface Anchor {
  readonly bridge: Bridge;
  /** 0 once the handle has been disposed of. */
  number: number;
}

/** Returns its argument from `new`, so that a subclass can give any object a private field. */
class Itself {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: that is its purpose.
    return object;
  }
}

/** A private field is invisible, cannot be forged, and is much quicker than a WeakMap. */
class Anchored extends Itself {
  readonly #anchor: Anchor;

  constructor(object: object, anchor: Anchor) {
    super(object);
    this.#anchor = anchor;
  }

  static of(value: object): Anchor | undefined {
    return #anchor in value ? value.#anchor : undefined;
  }
}

export const anchorOf = Anchored.of;

export function isLuaHandle(value: unknown): value is LuaHandle {
  return Object(value) === value && anchorOf(value as object) !== undefined;
}

export function isLuaTable(value: unknown): value is LuaTable {
  return isLuaHandle(value) && value.type === "table";
}

const bridgeOf = (handle: object) => (anchorOf(handle) as Anchor).bridge;

function describe(handle: object): string {
  return toText(bridgeOf(handle).operate(Operation.Describe, [handle])[0] as Source);
}

function dispose(handle: object): void {
  const anchor = anchorOf(handle) as Anchor;
  anchor.bridge.handles.release(anchor.number);
  anchor.number = 0;
}

const nameOperand = (index: number) => ["the table", "the key", "the value"][index] as string;
const nameArgument = (index: number) => (index === 0 ? "the function" : `args[${index - 1}]`);
const nameInEnvironment = (index: number) =>
  index === 1 ? "env" : nameArgument(index && index - 1);

class Handle<Type extends LuaHandle["type"]> implements LuaHandle {
  readonly type: Type;

  constructor(type: Type) {
    this.type = type;
  }

  toString(): string {
    return describe(this);
  }

  release(): void {
    dispose(this);
  }

  [DISPOSE](): void {
    dispose(this);
  }
}

class TableHandle extends Handle<"table"> implements LuaTable {
  get<T>(key: unknown, options?: Conversion): T {
    return this.#access(Operation.Get, Operation.RunGet, [this, key], options) as T;
  }

  set(key: unknown, value: unknown): void {
    this.#access(Operation.Set, Operation.RunSet, [this, key, value]);
  }

  rawGet<T>(key: unknown, options?: Conversion): T {
    return this.#operate(Operation.RawGet, [this, key], conversionBits(options)) as T;
  }

  rawSet(key: unknown, value: unknown): void {
    this.#operate(Operation.RawSet, [this, key, value]);
  }

  get length(): number {
    return this.#operate(Operation.Length, [this]) as number;
  }

  get metatable(): LuaTable | undefined {
    return this.#operate(Operation.Metatable, [this], Convert.handles) as LuaTable | undefined;
  }

  set metatable(metatable: LuaTable | undefined) {
    if (metatable !== undefined && !isLuaTable(metatable)) {
      throw new TypeError("a metatable is a LuaTable, or undefined");
    }
    this.#operate(Operation.SetMetatable, [this, metatable]);
  }

  *entries(options?: Conversion): IterableIterator<[unknown, unknown]> {
    const conversion = conversionBits(options);
    for (let position: unknown = 0; position !== undefined;) {
      const batch = bridgeOf(this).operate(Operation.Entries, [this, position], conversion);
      for (let index = 1; index < batch.length; index += 2) yield [batch[index], batch[index + 1]];
      position = batch[0];
    }
  }

  [Symbol.iterator](): IterableIterator<[unknown, unknown]> {
    return this.entries();
  }

  toJS<T>(options?: Conversion): T {
    return this.#operate(Operation.Pass, [this], conversionBits(options) | Convert.copyFirst) as T;
  }

  #operate(operation: Operation, operands: unknown[], conversion = 0): unknown {
    return bridgeOf(this).operate(operation, operands, conversion, nameOperand)[0];
  }

  /** Starts a run only if a metamethod has to be called. */
  #access(quick: Operation, slow: Operation, operands: unknown[], options?: Conversion): unknown {
    const bridge = bridgeOf(this);
    const results = bridge.operate(quick, operands, conversionBits(options), nameOperand);
    if (results.length > 0) return results[0];
    return new Run(bridge, slow, operands, nameOperand, options).finishSync()[0];
  }
}

function newFunction(bridge: Bridge, limits: Limits | undefined): LuaFunction {
  const start = (args: readonly unknown[], given?: CallOptions) => {
    if (given) checkRunOptions(given);
    const options = limits ? { ...limits, ...given } : given;
    if (options?.env === undefined) {
      const call = new Array<unknown>(args.length + 1);
      call[0] = handle;
      for (let index = 0; index < args.length; index++) call[index + 1] = args[index];
      return new Run(bridge, undefined, call, nameArgument, options);
    }
    const values = [handle, checkEnvironment(options.env), ...args];
    return new Run(bridge, Operation.InEnvironment, values, nameInEnvironment, options);
  };
  const handle = ((...args: unknown[]) => start(args).finishSoon()) as LuaFunction;
  return Object.assign(handle, {
    type: "function",
    run: async (args?: unknown[], options?: CallOptions) =>
      start(checkArguments(args), options).finish(),
    runSync: (args?: unknown[], options?: CallOptions) =>
      start(checkArguments(args), options).finishSync(),
    toString: Handle.prototype.toString,
    release: Handle.prototype.release,
    [DISPOSE]: Handle.prototype.release,
  });
}

/** Nil would stand for the globals, which is not what someone who passes `null` can want. */
export function checkEnvironment(env: object | undefined): object | undefined {
  if (env === undefined || (typeof env === "object" && env !== null)) return env;
  throw new TypeError("env is an object or a LuaTable");
}

export class Handles {
  readonly #bridge: Bridge;
  readonly #known = new Map<number, WeakRef<object>>();
  #registry: FinalizationRegistry<number> | undefined;
  #pressure: Pressure | undefined;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** `type` counts table, function, thread and userdata from 0. */
  get(number: number, type: number, limits: Limits | undefined): object {
    const known = this.#known.get(number)?.deref();
    if (known) return known;
    const handle = this.#create(type, limits);
    new Anchored(handle, { bridge: this.#bridge, number });
    this.#known.set(number, new WeakRef(handle));
    if (this.#bridge.isRewindable) return handle;
    this.#registry ??= new FinalizationRegistry((dropped) => {
      // The object may have got a new handle since the old one was collected.
      if (!this.#known.get(dropped)?.deref()) this.release(dropped);
    });
    this.#registry.register(handle, number);
    this.#pressure ??= new Pressure(this.#bridge.memoryLimit);
    this.#pressure.note(this.#bridge.checkedState.memoryUsed(), this.#known.size);
    return handle;
  }

  /** While memory is short and JS is looking for dropped handles: the end of that. */
  get relief(): Promise<void> | undefined {
    return this.#pressure?.relief;
  }

  release(number: number): void {
    if (this.#bridge.isClosed || !this.#known.has(number)) return;
    this.#bridge.state.release(number);
    this.#known.delete(number);
  }

  /** Lets go of the objects in a reply that was not read to its end. */
  releaseUnseen(): void {
    const state = this.#bridge.checkedState;
    for (let number = state.lastAnchor(); number > 0; number--) {
      if (!this.#known.has(number)) state.release(number);
    }
  }

  #create(type: number, limits: Limits | undefined): object {
    if (type === 0) return new TableHandle("table");
    if (type === 1) return newFunction(this.#bridge, limits);
    return new Handle(type === 2 ? "thread" : "userdata");
  }
}
