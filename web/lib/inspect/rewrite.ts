// Spells out the `_ENV` in front of each name that the compiler found to be global.

import { Lines } from "./lines.ts";
import type {
  Binding,
  CompiledFunction,
  FreeName,
  Instruction,
  Name,
  Rewriting,
  Span,
} from "./types.ts";

const ACCESSES = ["read", "write", "declare"] as const;
const SCOPES = ["local", "upvalue", "constant", "global", "free"] as const;
const BINDINGS: readonly (Binding | undefined)[] = [undefined, "upvalue", "local", "parameter"];
const NUMBERS_PER_NAME = 10;
const PREFIX = "_ENV.";

/** Reads what `inspect::names` wrote. */
export function decodeNames(source: string, numbers: Uint32Array): Name[] {
  const names: Name[] = [];
  for (let base = 0; base < numbers.length; base += NUMBERS_PER_NAME) {
    const at = (index: number) => numbers[base + index] as number;
    const spanAt = (index: number): Span => ({ start: at(index), end: at(index + 1) });
    const name: Name = {
      name: source.slice(at(0), at(1)),
      span: spanAt(0),
      access: ACCESSES[at(2)] ?? "read",
      scope: SCOPES[at(3)] ?? "free",
    };
    if (at(5)) name.declaration = spanAt(4);
    const binding = BINDINGS[at(6)];
    if (binding) {
      name.environment = { binding, captured: at(7) === 1 };
      if (at(9)) name.environment.declaration = spanAt(8);
    }
    names.push(name);
  }
  return names;
}

/** The table instructions of a chunk, by their source. A global's is just its name. */
function accessesBySpan(functions: CompiledFunction[]): Map<string, Instruction> {
  const accesses = functions
    .flatMap(({ instructions }) => instructions)
    .filter(({ opcode }) => /^[GS]et(UpField|Field|Index)/.test(opcode));
  return new Map(accesses.map((access) => [`${access.span.start}-${access.span.end}`, access]));
}

export function rewrite(source: string, all: Name[], functions: CompiledFunction[]): Rewriting {
  const [lines, accesses] = [new Lines(source), accessesBySpan(functions)];
  const names: FreeName[] = [];
  let [text, copied] = ["", 0];
  for (const name of all) {
    const { environment, span } = name;
    // `global x = 1` has no spelling with `_ENV`, since it also declares and checks.
    if (!environment || name.access === "declare") continue;
    text += source.slice(copied, span.start);
    copied = span.start;
    const rewritten = { start: text.length, end: text.length + PREFIX.length + name.name.length };
    text += PREFIX;
    const instruction = accesses.get(`${span.start}-${span.end}`);
    names.push({ ...name, environment, line: lines.at(span.start), rewritten, instruction });
  }
  return { source: text + source.slice(copied), names };
}
