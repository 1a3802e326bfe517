import {
  type Conversion,
  isLuaHandle,
  isLuaTable,
  type Lua,
  type LuaFunction,
  type LuaTable,
} from "lunette";
import type { Shown, TablePage } from "./messages.ts";
import { decode, keywords } from "./text.ts";

/** Keeps integers apart from floats, and copies no table. */
export const exactly: Conversion = { tables: "handle", numbers: "exact" };

const PAGE_SIZE = 100;
const PREVIEW_FIELDS = 5;
const LONGEST = { result: 100_000, field: 500, preview: 24 };

export const isName = (key: unknown): key is string =>
  typeof key === "string" && /^[a-z_]\w*$/i.test(key) && !keywords.includes(key);

const isString = (value: unknown): value is string | Uint8Array =>
  typeof value === "string" || value instanceof Uint8Array;

export function typeOf(value: unknown): string {
  if (value === undefined) return "nil";
  if (isLuaHandle(value)) return value.type;
  if (isString(value)) return "string";
  if (typeof value === "boolean") return "boolean";
  return typeof value === "object" ? "userdata" : "number";
}

function quote(value: string | Uint8Array, longest: number): string {
  const special = typeof value === "string" ? /["\\\p{Cc}]/gu : /["\\]|[^ -~]/g;
  const named: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", '"': '"', "\\": "\\" };
  const escaped = decode(value.slice(0, longest)).replace(special, (character) => {
    return `\\${named[character] ?? `x${character.charCodeAt(0).toString(16).padStart(2, "0")}`}`;
  });
  return `"${escaped}${value.length > longest ? "…" : ""}"`;
}

/** Ids are never reused, so that an old line of the console cannot open a new state's table. */
let nextId = 0;

/** Describes one state's values. It reads tables raw, so it runs none of the program's code. */
export class Inspector {
  readonly #tables = new Map<number, LuaTable>();
  readonly #ids = new Map<LuaTable, number>();
  readonly #floatText: LuaFunction<string>;

  constructor(lua: Lua) {
    this.#floatText = lua.load("return ... * 1.0 .. ''");
  }

  /** A result of the prompt. Text stands unquoted, as `lua -i` prints it. */
  result(value: unknown): Shown {
    const isPlain = typeof value === "string" && value !== "" && value.length <= LONGEST.result;
    return isPlain ? { type: "string", text: value } : this.#show(value, LONGEST.result);
  }

  open(id: number, start: number): TablePage | undefined {
    const table = this.#tables.get(id);
    if (!table) return undefined;
    const [entries, hasMore] = slice(table, start, PAGE_SIZE);
    const fields = entries.map(([key, value]) => ({
      key: this.#key(key, LONGEST.field),
      value: this.#show(value, LONGEST.field),
    }));
    return { fields, hasMore, metatable: table.metatable && this.#show(table.metatable, 0) };
  }

  #show(value: unknown, longest: number): Shown {
    if (!isLuaTable(value)) return { type: typeOf(value), text: this.#text(value, longest) };
    const id = this.#ids.get(value) ?? nextId++;
    this.#ids.set(value, id);
    this.#tables.set(id, value);
    return { type: "table", text: this.#preview(value), id };
  }

  #text(value: unknown, longest: number): string {
    if (isString(value)) return quote(value, longest);
    return typeof value === "number" ? this.#floatText(value) : String(value ?? "nil");
  }

  #key(key: unknown, longest: number): string {
    return isName(key) && key.length <= longest ? key : `[${this.#text(key, longest)}]`;
  }

  #preview(table: LuaTable): string {
    const [entries, hasMore] = slice(table, 0, PREVIEW_FIELDS);
    const parts = entries.map(([key, value], index) => {
      const brief = isLuaHandle(value) ? value.type : this.#text(value, LONGEST.preview);
      const text = isLuaTable(value) ? "{…}" : brief;
      return key === BigInt(index + 1) ? text : `${this.#key(key, LONGEST.preview)} = ${text}`;
    });
    return `{${[...parts, ...(hasMore ? ["…"] : [])].join(", ")}}`;
  }
}

/** Some of a table's entries, and whether more follow. */
export function slice(
  table: LuaTable,
  start: number,
  count: number,
): [entries: [unknown, unknown][], hasMore: boolean] {
  const entries: [unknown, unknown][] = [];
  let index = 0;
  for (const entry of table.entries(exactly)) {
    if (entries.length === count) return [entries, true];
    if (index++ >= start) entries.push(entry);
  }
  return [entries, false];
}
