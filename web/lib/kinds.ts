// The kinds of objects that are copied into Lua tables, from whichever realm.

export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  // Another realm has its own Object.
  return Object.getPrototypeOf(prototype) === null && prototype.constructor?.name === "Object";
}

export function isMap(value: object): value is Map<unknown, unknown> {
  return (value as Map<unknown, unknown>)[Symbol.toStringTag] === "Map" && Symbol.iterator in value;
}

export const isCopied = (value: object): boolean =>
  Array.isArray(value) || isPlain(value) || isMap(value);
