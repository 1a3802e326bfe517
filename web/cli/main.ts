#!/usr/bin/env node
// The `lunette` command, which takes what `lua` takes.

import { isatty } from "node:tty";
import { version as packageVersion } from "../../package.json";
import { ExitError } from "../lib/run.ts";
import { type Invocation, parseArguments, USAGE, UsageError } from "./arguments.ts";
import { printRewritten } from "./inspect.ts";
import { repl } from "./repl.ts";
import { Session } from "./session.ts";
import { flush, writeError, writeOutput } from "./streams.ts";

const PROGRAM = "lunette";

async function runInit(session: Session, { version }: Invocation): Promise<void> {
  const names = [`LUA_INIT_${version.replace(".", "_")}`, "LUA_INIT"];
  const name = names.find((candidate) => process.env[candidate] !== undefined);
  if (!name) return;
  const init = process.env[name] as string;
  await (init.startsWith("@") ? session.runFile(init.slice(1)) : session.runText(init, `=${name}`));
}

async function runAll(session: Session, invocation: Invocation): Promise<void> {
  if (invocation.rewritesEnv) return printRewritten(session.lua, invocation);
  const { steps, script, showsVersion, isInteractive } = invocation;
  const showVersion = () => writeOutput(`Lua ${invocation.version}  Lunette ${packageVersion}\n`);
  if (showsVersion) showVersion();
  if (!invocation.ignoresEnvironment) await runInit(session, invocation);
  for (const { flag, value } of steps) {
    if (flag === "e") await session.runText(value, "=(command line)");
    else if (flag === "l") await session.require(value);
    else session.enableWarnings();
  }
  if (script) await session.runFile(script.path, session.scriptArguments());
  if (isInteractive) return repl(session);
  if (script || showsVersion || steps.some(({ flag }) => flag === "e")) return;
  if (!isatty(0)) {
    // As in `lua`, an error here does not change the exit status.
    await session.runFile(undefined).catch((error) => session.report(error, PROGRAM));
    return;
  }
  showVersion();
  return repl(session);
}

async function main(): Promise<number> {
  const invocation = parseArguments(process.argv.slice(1));
  if (invocation.showsHelp) {
    writeOutput(USAGE);
    return 0;
  }
  const session = await Session.open(invocation);
  let status = 0;
  try {
    await runAll(session, invocation);
  } catch (error) {
    if (!(error instanceof ExitError)) session.report(error, PROGRAM);
    status = error instanceof ExitError ? (error.value as number) : 1;
    if (error instanceof ExitError && !error.closesState) return status;
  }
  session.lua.close();
  return status;
}

const status = await main().catch((error: unknown) => {
  if (!(error instanceof UsageError)) throw error;
  writeError(`${PROGRAM}: ${error.message}\n${USAGE}`);
  return 1;
});
flush();
process.exit(typeof status === "bigint" ? Number(BigInt.asUintN(8, status)) : status & 0xff);
