import { isLuaTable, type LuaTable } from "lunette";
import { exactly, isName, slice, typeOf } from "./values.ts";

export interface Member {
  name: string;
  type: string;
}

const LONGEST_CHAIN = 20;
const MOST_FIELDS = 2000;

/** The names that indexing a value would find, following `__index` tables but calling nothing. */
function fieldsOf(value: unknown, strings: LuaTable): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  let table = typeOf(value) === "string" ? strings : value;
  for (let hops = 0; isLuaTable(table) && hops < LONGEST_CHAIN; hops++) {
    for (const [key, field] of slice(table, 0, MOST_FIELDS)[0]) {
      if (isName(key) && !fields.has(key)) fields.set(key, field);
    }
    table = table.metatable?.rawGet("__index", exactly);
  }
  return fields;
}

/** What may follow `a.b.` at the prompt, for the path `["a", "b"]`. */
export function membersAt(
  path: readonly string[],
  globals: LuaTable,
  locals: Iterable<[string, unknown]>,
  strings: LuaTable,
): Member[] {
  let fields = new Map([...fieldsOf(globals, strings), ...locals]);
  for (const name of path) fields = fieldsOf(fields.get(name), strings);
  return Array.from(fields, ([name, value]) => ({ name, type: typeOf(value) }));
}
