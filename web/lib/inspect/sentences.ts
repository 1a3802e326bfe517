// One plain sentence for each step.

import { metaSentence, rawSentence } from "./meta-sentences.ts";
import type {
  CallStep,
  EnvStep,
  LoadStep,
  RequireStep,
  ReturnStep,
  SearchStep,
  Seen,
  Step,
} from "./types.ts";
import { code, listOf, mention, mentionWithType, quote, shorten, showValue } from "./words.ts";

function environment(value: Seen): string {
  return value.isGlobals || value.type !== "table"
    ? mention(value)
    : `${mention(value)} (not \`_G\`)`;
}

function env(step: EnvStep): string {
  const name = code(step.name);
  const start = `${name} means ${code(`_ENV.${step.name}`)}, and \`_ENV\` is ${environment(step.environment)}`;
  if (step.deferred) return `${start}, which has no ${name} of its own, so its metatable decides`;
  if (step.environment.type !== "table") return `${start}, which cannot be indexed`;
  if (step.access === "write") return `${start}, so ${mentionWithType(step.value)} is stored there`;
  if (step.found)
    return `${start}, where it is ${step.value.name === step.name ? `a ${step.value.type}` : mentionWithType(step.value)}`;
  return `${start}, which has no ${name}, so the value is \`nil\``;
}

function callee({ callee, event, file }: CallStep | ReturnStep): string {
  if (event) return `the ${code(event)} function`;
  return callee.line === 0 ? `the chunk ${code(file)}` : mention(callee);
}

function call(step: CallStep): string {
  const given = step.count ? ` with ${listOf(step.arguments.map(mention), step.count)}` : "";
  if (step.callee.builtin && step.callee.name === "coroutine.yield") {
    return `The coroutine yields${given}, and control goes back to what resumed it`;
  }
  if (step.callee.line === 0) return `${callee(step)} starts to run${given}`;
  return `Lua calls ${callee(step)}${given}${step.tail ? ", in place of the function that was running" : ""}`;
}

function returned(step: ReturnStep): string {
  const values = listOf(step.values.map(mentionWithType), step.count);
  if (step.callee.builtin && step.callee.name === "coroutine.yield") {
    return `The coroutine is resumed${values && ` with ${values}`}, and goes on from its \`yield\``;
  }
  return `${callee(step)} ${values ? `returns ${values}` : "ends"}`;
}

function load(step: LoadStep): string {
  const now = environment(step.environment);
  if (!step.previous)
    return `Lua compiles ${code(step.loaded.file)}, and gives it ${now} as its \`_ENV\``;
  return `The debug library changes the \`_ENV\` of ${mention(step.callee)} from ${mention(step.previous)} to ${now}`;
}

function search(step: SearchStep): string {
  const [module, path] = [code(quote(step.module)), code(step.path ?? "")];
  if (step.searcher === "preload")
    return `\`package.preload\` has ${step.found ? "a" : "no"} loader for ${module}`;
  if (step.searcher === "custom")
    return `A searcher that was added to \`package.searchers\` ${step.found ? "has a loader for" : "does not find"} ${module}`;
  if (step.symbol) {
    return `The library ${path} ${step.found ? "has the" : "exists, but has no"} function ${code(step.symbol)}${step.found ? ", which becomes the loader" : ""}`;
  }
  const start =
    step.searcher === "all-in-one" ? "With only the first part of the name, the" : "The";
  const gives = `${start} template ${code(step.template ?? "")} gives ${path}`;
  if (!step.found) return `${gives}, but there is no such file`;
  return `${gives}, which exists${step.shadows?.length ? `, and so hides ${listOf(step.shadows.map(code))}` : ""}`;
}

function required(step: RequireStep): string {
  const [module, value] = [code(quote(step.module)), mentionWithType(step.value)];
  if (step.phase === "loader") return `\`require\` calls the loader with ${module} and ${value}`;
  if (step.phase === "done")
    return `\`require\` keeps ${value} in \`package.loaded\` as ${module}, and returns it`;
  if (step.found)
    return `\`package.loaded\` already has ${module}, so \`require\` returns ${value} and runs nothing`;
  return `\`package.loaded\` has no ${module} yet, so \`require\` asks each searcher in turn`;
}

function clause(step: Step, source: string): string {
  switch (step.kind) {
    case "line": {
      if (step.defines && step.defines < step.line) {
        return `Lua makes the function on lines ${step.defines} to ${step.line}, whose body does not run yet`;
      }
      const text = shorten(source.slice(step.span.start, step.span.end), 70);
      return `Next is line ${step.line}${text && `: ${code(text)}`}`;
    }
    case "call":
      return call(step);
    case "return":
      return returned(step);
    case "output": {
      const text = code(showValue({ type: "string", text: step.output.replace(/\n$/, "") }, 70));
      return `The program writes ${text}${step.stream === "stderr" ? " to its error stream" : ""}`;
    }
    case "error":
      return `${step.caught ? "An error is raised, and will be caught" : "An error stops the program"}: ${code(showValue(step.value, 200))}`;
    case "load":
      return load(step);
    case "env":
      return env(step);
    case "meta":
      return metaSentence(step);
    case "raw":
      return rawSentence(step);
    case "search":
      return search(step);
    case "require":
      return required(step);
  }
}

export function sentence(step: Step, source: string): string {
  const text = clause(step, source);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
