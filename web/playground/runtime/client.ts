import { type ReadonlySignal, signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { WorkerMethods } from "../../worker/index.ts";

/** The worker ended before it answered. Its Lua states are gone with it. */
export class WorkerLost extends Error {}

const HEARTBEAT_MS = 500;
const MISSED_BEATS_ALLOWED = 10;

interface Connection {
  worker: Worker;
  remote: Remote<WorkerMethods>;
  waiting: Set<(error: WorkerLost) => void>;
  heartbeat?: ReturnType<typeof setInterval>;
}

interface SupervisedWorker {
  /** Starts a worker if there is none. Rejects with `WorkerLost` if it dies before answering. */
  call<T>(use: (worker: Remote<WorkerMethods>) => Promise<T>): Promise<T>;
  discard(reason: string): void;
  /** Goes up each time that a worker is thrown away. */
  readonly lost: ReadonlySignal<number>;
}

function superviseWorker(): SupervisedWorker {
  const lost = signal(0);
  let current: Connection | undefined;

  function discard(reason: string): void {
    if (!current) return;
    const { worker, waiting, heartbeat } = current;
    current = undefined;
    clearInterval(heartbeat);
    worker.terminate();
    for (const reject of waiting) reject(new WorkerLost(reason));
    lost.value = lost.peek() + 1;
  }

  /** No event tells of a worker that hangs or was killed, so it has to keep answering. */
  async function watch(connection: Connection): Promise<void> {
    const { remote } = connection;
    await remote.ping();
    let missed = 0;
    connection.heartbeat = setInterval(async () => {
      if (++missed > MISSED_BEATS_ALLOWED) discard("Lua stopped answering.");
      await remote.ping();
      missed = 0;
    }, HEARTBEAT_MS);
  }

  function connect(): Connection {
    const worker = new Worker(new URL("../../worker/index.ts", import.meta.url), {
      type: "module",
    });
    const connection: Connection = { worker, remote: wrap(worker), waiting: new Set() };
    worker.addEventListener("error", ({ message }) => {
      discard(message ? `Lua crashed: ${message}` : "Lua could not be loaded.");
    });
    void watch(connection);
    return connection;
  }

  function call<T>(use: (worker: Remote<WorkerMethods>) => Promise<T>): Promise<T> {
    current ??= connect();
    const { remote, waiting } = current;
    return new Promise<T>((resolve, reject) => {
      waiting.add(reject);
      use(remote)
        .then(resolve, (error: unknown) => {
          // After a trap, the WebAssembly instance cannot be trusted.
          const trapped = error instanceof Error && error.name === "RuntimeError";
          if (trapped) discard(`Lua crashed: ${error.message}`);
          reject(error);
        })
        .finally(() => waiting.delete(reject));
    });
  }

  return { call, discard, lost };
}

/** Runs programs and the prompt, and answers the editor's questions. */
export const luaWorker = superviseWorker();

export const stepWorker = superviseWorker();
