// The captions of the metatable diagram.

import { type MetaStep, operators, type RawStep, type Seen, showKey, showValue } from "lunette";
import type { Dispatch } from "../../worker/stepper/messages.ts";

const NIL: Seen = { type: "nil" };

const show = (value: Seen = NIL): string => showValue(value, 24).replaceAll("`", "'");

export const isAccess = ({ event }: MetaStep): boolean =>
  event === "__index" || event === "__newindex";

export const isOperator = ({ event }: MetaStep): boolean => event in operators;

/** What the program asked for, with the values that it had. */
export function operationText(hop: MetaStep): string {
  const [object, other] = [show(hop.object), show(hop.other)];
  if (isOperator(hop))
    return (hop.hop === 0 ? [object, other] : [other, object]).join(` ${operators[hop.event]} `);
  const key = showKey(hop.other ?? NIL, 24);
  const field = `${hop.object.type === "string" ? `(${object})` : object}${key.startsWith("[") ? "" : "."}${key}`;
  const texts: Record<string, string> = {
    __index: field,
    __newindex: `${field} = ${show(hop.value)}`,
    __call: `${object}(...)`,
    __len: `#${object}`,
    __unm: `-${object}`,
    __bnot: `~${object}`,
    __tostring: `tostring(${object})`,
    __name: `tostring(${object})`,
    __pairs: `pairs(${object})`,
    __metatable: `the metatable of ${object}`,
    __close: `closing ${object}`,
  };
  return texts[hop.event] ?? (hop.deferred ? `setmetatable(${object}, ...)` : "collecting garbage");
}

export function rawText({ operation, arguments: given, values }: RawStep): string {
  const call = `${operation}(${given.map(show).join(", ")}${operation === "next" ? ", ..." : ""})`;
  return operation === "rawset" ? call : `${call} → ${values.map(show).join(", ")}`;
}

interface Outcome {
  text: string;
  tone: "" | "hit" | "miss";
}

function cycleOutcome({ cycle, event, remedy }: MetaStep): string {
  if (cycle === "tables")
    return `No function is involved: each \`${event}\` is a table. Lua gives up after 2,000 hops, with the error \`'${event}' chain too long\`.`;
  const cause = `The handler does the very thing that calls it, so unless something changes it ends in a stack overflow.`;
  return `${cause} ${remedy ? `Use \`${remedy}\` inside it, which asks no metatable.` : "Inside it, work on the object's fields and not on the object."}`;
}

export function outcomeOf(
  { results }: Dispatch,
  first: MetaStep,
  last: MetaStep,
): Outcome | undefined {
  const [key, origin] = [`\`${showKey(last.other ?? NIL, 24)}\``, `\`${show(first.object)}\``];
  if (last.cycle) return { text: cycleOutcome(last), tone: "miss" };
  if (results) {
    return {
      text: results.length
        ? `The handler returned \`${results.map(show).join(", ")}\`.`
        : "The handler has finished.",
      tone: "hit",
    };
  }
  if (!isAccess(last)) return undefined;
  const holder = `\`${show(last.found ? last.target : last.object)}\``;
  if (
    last.event === "__newindex" &&
    (last.found || (last.handler === "none" && last.object.type === "table"))
  ) {
    return {
      text: `${key} is stored in ${holder}${last.found || last.hop > 0 ? `, and ${origin} stays as it was` : ""}.`,
      tone: "hit",
    };
  }
  if (last.found) {
    return {
      text: `${origin} inherits ${key} from ${holder}. Nothing is copied: the next read searches again.`,
      tone: "hit",
    };
  }
  if (last.handler !== "none") return undefined;
  return {
    text:
      last.object.type === "table"
        ? `No table has ${key}, so the result is \`nil\`.`
        : "This is an error.",
    tone: "miss",
  };
}
