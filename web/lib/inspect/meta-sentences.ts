// What to say of one hop through a metatable, and of going round one.

import type { MetaStep, RawStep, Seen } from "./types.ts";
import { code, mention, mentionWithType, showKey, showValue } from "./words.ts";

/** The operator that asks for each event. */
export const operators: Readonly<Record<string, string>> = {
  __add: "+",
  __sub: "-",
  __mul: "*",
  __div: "/",
  __mod: "%",
  __pow: "^",
  __idiv: "//",
  __band: "&",
  __bor: "|",
  __bxor: "~",
  __shl: "<<",
  __shr: ">>",
  __concat: "..",
  __lt: "<",
  __le: "<=",
  __eq: "==",
};

/** What does each operation without asking a metatable. */
export const remedies: Readonly<Record<string, string>> = {
  __index: "rawget",
  __newindex: "rawset",
  __len: "rawlen",
  __eq: "rawequal",
  __pairs: "next",
};

const NIL: Seen = { type: "nil" };

const metatableOf = ({ type }: Seen): string =>
  type === "table" || type === "userdata" ? "its metatable" : `the ${type} metatable`;

function lacks(step: MetaStep): string {
  const event = code(step.event);
  return step.metatable ? `${metatableOf(step.object)} has no ${event}` : "it has no metatable";
}

function access(step: MetaStep): string {
  const { object, target, hop, found } = step;
  const [key, event] = [code(showKey(step.other ?? NIL)), code(step.event)];
  const isRead = step.event === "__index";
  const miss =
    object.type === "table"
      ? `${mention(object)} has no ${key}${hop > 0 ? " either" : " of its own"}`
      : `${mention(object)} is not a table`;
  if (step.handler === "none") {
    const stored = `Lua stores ${mentionWithType(step.value ?? NIL)} in it`;
    const end =
      object.type !== "table" ? "it cannot be indexed" : isRead ? "the result is `nil`" : stored;
    return `${miss}, and ${lacks(step)}, so ${end}`;
  }
  const where = `${event} in ${metatableOf(object)}`;
  if (step.handler === "function") {
    return `${miss}, so Lua calls the function ${where}${isRead ? "" : ", and stores nothing itself"}`;
  }
  const follows = `${miss}, so Lua follows ${where} to ${mention(target)}`;
  if (step.cycle)
    return `${follows}, where it has been already: the tables form a ring, so the search cannot end`;
  if (!found) return follows;
  return `${follows}, and ${isRead ? "finds" : "replaces"} ${key} there`;
}

function operator(step: MetaStep, symbol: string): string {
  const event = code(step.event);
  // Lua turns `a > b` into `b < a`, so the source's left may be its right.
  const sides = /^</.test(symbol) && symbol !== "<<" ? ["first", "second"] : ["left", "right"];
  const asks =
    step.hop === 0
      ? `For ${code(`${showValue(step.object)} ${symbol} ${showValue(step.other ?? NIL)}`)}, Lua asks the ${sides[0]} operand`
      : `Then Lua asks the ${sides[1]} operand, ${mention(step.object)}`;
  if (step.handler !== "none")
    return `${asks}: ${metatableOf(step.object)} has ${event}, so Lua calls it`;
  if (step.hop === 0) return `${asks}, but ${lacks(step)}`;
  const end =
    step.event === "__eq" ? "two different objects are not equal" : `neither has ${event}`;
  return `${asks}, but ${lacks(step)}, so ${end}`;
}

function weakness(mode = ""): string {
  const parts = [mode.includes("k") && "keys", mode.includes("v") && "values"].filter(Boolean);
  return parts.join(" and ");
}

function other(step: MetaStep): string {
  const [object, event, target] = [mention(step.object), code(step.event), mention(step.target)];
  const has = step.handler !== "none";
  const where = `${event} in ${metatableOf(step.object)}`;
  switch (step.event) {
    case "__call":
      if (!has) return `${object} is not a function, and ${lacks(step)}, so it cannot be called`;
      return `${object} is not a function, so Lua calls ${where}, with ${object} as an extra first argument`;
    case "__close":
      return `The variable that holds ${object} goes out of scope${step.other?.type === "nil" ? "" : " because of an error"}, ${has ? `so Lua calls ${where}` : `but ${lacks(step)} any more`}`;
    case "__gc":
      if (step.deferred)
        return `The new metatable has ${event}, so ${object} is marked to be finalized`;
      return `Nothing can reach ${object} any more, so the collector calls ${where}`;
    case "__mode": {
      const weak = weakness(step.target.text);
      if (step.removed) {
        const entries = step.removed === 1 ? "1 entry" : `${step.removed} entries`;
        return `The collector removes ${entries} from ${object}, because ${event} makes its ${weak} weak`;
      }
      if (!weak)
        return `${event} is ${target}, with no "k" or "v", so nothing in ${object} is weak`;
      return `${event} is ${target}, so the ${weak} of ${object} are weak: it will not keep them alive`;
    }
    case "__tostring":
      if (has) return `To turn ${object} into text, Lua calls ${where}`;
      return `To turn ${object} into text, Lua looks for ${event}, but its metatable has none`;
    case "__name":
      return `The metatable of ${object} has ${event}, so Lua writes ${target} in place of its type`;
    case "__pairs":
      return has
        ? `\`pairs\` finds ${where}, and lets it choose how to walk ${object}`
        : `${object} has no ${event}, so \`pairs\` walks its own fields`;
    case "__metatable":
      return has
        ? `${event} protects the metatable of ${object}: \`getmetatable\` gives ${target}, and \`setmetatable\` fails`
        : `The metatable of ${object} has no ${event}, so it is not protected`;
    default: {
      const symbol = { __len: "#", __unm: "-" }[step.event] ?? "~";
      const start = `For ${code(symbol + showValue(step.object))}`;
      if (has) return `${start}, Lua calls ${where}`;
      const isCounted = step.event === "__len" && step.object.type === "table";
      return `${start}, Lua looks for ${event}, but ${lacks(step)}${isCounted ? ", so it counts the table's own items" : ""}`;
    }
  }
}

export function metaSentence(step: MetaStep): string {
  const [object, event] = [mention(step.object), code(step.event)];
  if (step.cycle === "function") {
    const end = step.remedy ? `; ${code(step.remedy)} would end it` : "";
    return `${event} triggers itself: it is asked to do the same to ${object} again, which makes a cycle${end}`;
  }
  if (step.skipped === "same")
    return `Both sides are ${object}, and an object equals itself, so ${event} is not asked`;
  if (step.skipped) {
    return `${object} and ${mention(step.other ?? NIL)} are not two tables or two userdata, so they differ and ${event} is not asked`;
  }
  if (step.event === "__index" || step.event === "__newindex") return access(step);
  const symbol = operators[step.event];
  return symbol ? operator(step, symbol) : other(step);
}

export function rawSentence(step: RawStep): string {
  const [, second = NIL, third = NIL] = step.arguments;
  const [object, result] = [mention(step.object), step.values[0] ?? NIL];
  const key = code(showKey(second));
  const does = {
    rawget: `reads ${key} in ${object} itself and gets ${mentionWithType(result)}`,
    rawset: `stores ${mentionWithType(third)} as ${key} in ${object} itself`,
    rawequal: `finds that ${object} and ${mention(second)} are ${result.text === "true" ? "" : "not "}the same value`,
    rawlen: `measures ${object} itself and gets ${mention(result)}`,
    next:
      result.type === "nil"
        ? `finds no more fields in ${object} itself`
        : `gives the field ${code(showKey(result))} of ${object} itself`,
  }[step.operation];
  const bypass = step.bypassed
    ? `, bypassing its ${code(step.event)}`
    : step.metatable
      ? ", bypassing its metatable"
      : "";
  return `${code(step.operation)} ${does}${bypass}`;
}
