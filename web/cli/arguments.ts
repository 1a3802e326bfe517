// Reads the command line. `lua` has rules of its own, which no parsing library follows: options
// take effect in order, and the first other word ends them.

import type { LuaVersion } from "../lib/types.ts";

export const USAGE = `usage: lunette [options] [script [args]]
Available options are:
  -e stat        run the statement 'stat'
  -i             go on interactively afterwards
  -l mod         require 'mod' into the global 'mod'
  -l g=mod       require 'mod' into the global 'g'
  -v             show the version
  -E             ignore LUA_INIT, LUA_PATH and LUA_CPATH
  -W             turn warnings on
  --lua 5.4      run Lua 5.4 and not 5.5
  --no-jit       only interpret
  --trace        print each step to stderr as the script runs
  --trace=all    the same, with the routine steps too
  --rewrite-env  print the script with its _ENV accesses spelled out
  --             end the options
  -              end the options, and run stdin
`;

export class UsageError extends Error {}

export interface Invocation {
  /** The whole command line, from the program's path on. */
  words: string[];
  steps: { flag: "e" | "l" | "W"; value: string }[];
  /** `index` is in `words`. A script with no path is stdin. */
  script?: { index: number; path: string | undefined };
  version: LuaVersion;
  isInteractive?: boolean;
  showsVersion?: boolean;
  showsHelp?: boolean;
  ignoresEnvironment?: boolean;
  onlyInterprets?: boolean;
  traces?: "usual" | "all";
  rewritesEnv?: boolean;
}

const SWITCHES: Record<string, Partial<Invocation>> = {
  "-i": { isInteractive: true, showsVersion: true },
  "-v": { showsVersion: true },
  "--version": { showsVersion: true },
  "--help": { showsHelp: true },
  "-E": { ignoresEnvironment: true },
  "--no-jit": { onlyInterprets: true },
  "--trace": { traces: "usual" },
  "--trace=all": { traces: "all" },
  "--rewrite-env": { rewritesEnv: true },
};

export function parseArguments(words: string[]): Invocation {
  const invocation: Invocation = { words, steps: [], version: "5.5" };
  let index = 1;
  const argumentOf = (option: string, attached: string | undefined): string => {
    const value = attached || words[++index];
    if (value !== undefined && (attached || !value.startsWith("-"))) return value;
    throw new UsageError(`'${option}' needs argument`);
  };
  for (; index < words.length; index++) {
    const word = words[index] as string;
    if (word === "--" || word === "-" || !word.startsWith("-")) break;
    if (Object.hasOwn(SWITCHES, word)) {
      Object.assign(invocation, SWITCHES[word]);
    } else if (word === "-W") {
      invocation.steps.push({ flag: "W", value: "" });
    } else if (word[1] === "e" || word[1] === "l") {
      invocation.steps.push({ flag: word[1], value: argumentOf(word, word.slice(2)) });
    } else if (word === "--lua" || word.startsWith("--lua=")) {
      const version = argumentOf("--lua", word.slice("--lua=".length));
      if (version !== "5.5" && version !== "5.4") throw new UsageError("'--lua' takes 5.5 or 5.4");
      invocation.version = version;
    } else {
      throw new UsageError(`unrecognized option '${word}'`);
    }
  }
  const isStdin = words[index] === "-";
  if (words[index] === "--") index++;
  if (index < words.length) invocation.script = { index, path: isStdin ? undefined : words[index] };
  return invocation;
}
