import type { Compilation } from "lunette";
import type { Member } from "./members.ts";
import type { Outcome, TablePage } from "./messages.ts";
import type { Listener } from "./output.ts";
import type { Project } from "./project.ts";
import { Session } from "./session.ts";

let session: Session | undefined;
let stopper = new AbortController();
let latest: Promise<unknown> = Promise.resolve();

/** Runs a task once those before it have ended. */
function enqueue<T>(task: () => Promise<T>): Promise<T> {
  const result = latest.then(task, task);
  latest = result;
  return result;
}

/** Stops the task in progress, and starts another that can be stopped in its turn. */
function takeOver<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  stopper.abort();
  stopper = new AbortController();
  const { signal } = stopper;
  return enqueue(() => task(signal));
}

function endSession(): void {
  const ended = session;
  session = undefined;
  ended?.lua.close();
}

async function sessionFor(project: Project): Promise<Session> {
  if (session?.lua.version !== project.version) endSession();
  session ??= await Session.start(project);
  return session;
}

/** What the console asks for. */
export const execution = {
  run: (project: Project, listener: Listener): Promise<Outcome> =>
    takeOver(async (signal) => {
      endSession();
      return (await sessionFor(project)).run(signal, listener);
    }),

  evaluate: (line: string, project: Project, listener: Listener): Promise<Outcome> =>
    takeOver(async (signal) =>
      (await sessionFor(project)).evaluate(line, project, signal, listener),
    ),

  worksInOtherVersion: (): Promise<boolean> =>
    takeOver(async (signal) => session?.worksInOtherVersion(signal) ?? false),

  stop: (): Promise<void> => takeOver(async () => {}),

  reset: (): Promise<void> => takeOver(async () => endSession()),

  answer: (text: string | null): void => session?.answer(text),

  openTable: (id: number, start: number): TablePage | undefined =>
    session?.inspector.open(id, start),

  compilations: (): Promise<Compilation[]> => enqueue(async () => session?.compilations() ?? []),

  members: (path: string[], project: Project): Promise<Member[]> =>
    enqueue(async () => (await sessionFor(project)).members(path)),
};
