import { batch, signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";
import type { WorkerMethods } from "../../worker/index.ts";
import type { Outcome, Progress } from "../../worker/messages.ts";
import type { Listener } from "../../worker/output.ts";
import { otherVersion, type Project } from "../../worker/project.ts";
import { emptyTranscript, show, transcript } from "../state/console.ts";
import { project, writtenFiles } from "../state/project.ts";
import { consoleInFront, step } from "../state/view.ts";
import { luaWorker, WorkerLost } from "./client.ts";

/** How long a program that ignores Stop keeps its worker. */
const GRACE_MS = 1000;

export const activity = signal<"idle" | "running" | "reading">("idle");

/** How the last run ended, in a few words. */
export const summary = signal("");

/** The project's latest run, once it has ended. */
export const lastRun = signal<{ target: Project; ending: Outcome["ending"] } | undefined>(
  undefined,
);

/** The run or line that may write to the console. */
let owner: object | undefined;
let workerUsed = false;

type Task = (worker: Remote<WorkerMethods>, listener: Listener) => Promise<Outcome>;

function receive({ entries, overflowed, wantsInput }: Progress): void {
  batch(() => {
    if (overflowed) transcript.value = { entries: [], dropped: transcript.peek().dropped + 1 };
    show(...entries);
    if (activity.peek() !== "idle") activity.value = wantsInput ? "reading" : "running";
  });
}

/** Gives the outcome, unless the worker died or something newer has taken the console. */
async function perform(task: Task): Promise<Outcome | undefined> {
  const ticket = {};
  owner = ticket;
  workerUsed = true;
  batch(() => {
    step.value = null;
    consoleInFront.value = true;
    activity.value = "running";
    summary.value = "";
  });
  let answered = false;
  const listener = (progress: Progress): void => {
    answered = true;
    if (owner === ticket) receive(progress);
  };
  const attempt = (): Promise<Outcome> => luaWorker.call((worker) => task(worker, proxy(listener)));
  try {
    // The worker may have died while it was idle, and then a new one deserves a try.
    const outcome = await attempt().catch((error: unknown) => {
      const stillWanted = owner === ticket && activity.peek() === "running";
      if (error instanceof WorkerLost && !answered && stillWanted) return attempt();
      throw error;
    });
    if (owner !== ticket) return undefined;
    writtenFiles.value = outcome.written;
    return outcome;
  } catch (error) {
    const text = `${(error as Error).message} Its variables are gone; your files are not.`;
    if (owner === ticket) show({ kind: "note", text });
    return undefined;
  } finally {
    if (owner === ticket) activity.value = "idle";
  }
}

function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${Math.max(1, Math.round(milliseconds))} ms`;
}

async function suggestOtherVersion(): Promise<void> {
  const [ticket, version] = [owner, otherVersion(project.peek().version)];
  const works = await luaWorker.call((worker) => worker.worksInOtherVersion()).catch(() => false);
  if (works && owner === ticket) show({ kind: "worksIn", version });
}

export async function run(): Promise<void> {
  transcript.value = emptyTranscript;
  lastRun.value = undefined;
  const target = project.peek();
  const outcome = await perform((worker, listener) => worker.run(target, listener));
  if (outcome?.ending === "done") summary.value = `Finished in ${duration(outcome.milliseconds)}`;
  if (outcome?.ending === "failed") {
    summary.value = "Ended in an error";
    void suggestOtherVersion();
  }
  if (outcome) lastRun.value = { target, ending: outcome.ending };
}

export async function evaluate(line: string): Promise<void> {
  show({ kind: "code", text: line });
  await perform((worker, listener) => worker.evaluate(line, project.peek(), listener));
}

/** Gives a line to `io.read`, or with null the end of the input. */
export function answer(line: string | null): void {
  const text = line === null ? null : `${line}\n`;
  show({ kind: "typed", text: text ?? "\n" });
  activity.value = "running";
  void luaWorker.call((worker) => worker.answer(text)).catch(() => {});
}

async function interrupt(method: "stop" | "reset"): Promise<void> {
  const wasBusy = activity.peek() !== "idle";
  activity.value = "idle";
  const giveUp = (): void => luaWorker.discard("Lua had to be ended by force.");
  const timer = wasBusy ? setTimeout(giveUp, GRACE_MS) : undefined;
  await luaWorker.call((worker) => worker[method]()).catch(() => {});
  clearTimeout(timer);
}

export function stop(): void {
  step.value = null;
  if (activity.peek() === "idle") return;
  summary.value = "Stopped";
  void interrupt("stop");
}

/** Forgets the last run, for another project. */
export function resetConsole(): void {
  owner = undefined;
  lastRun.value = undefined;
  transcript.value = emptyTranscript;
  writtenFiles.value = new Map();
  summary.value = "";
  if (workerUsed) void interrupt("reset");
}
