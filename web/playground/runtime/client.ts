import { signal } from "@preact/signals";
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

let connection: Connection | undefined;

/** Goes up each time that the worker is thrown away. The next call starts a new one. */
export const workersLost = signal(0);

export function discardWorker(reason: string): void {
  if (!connection) return;
  const { worker, waiting, heartbeat } = connection;
  connection = undefined;
  clearInterval(heartbeat);
  worker.terminate();
  for (const reject of waiting) reject(new WorkerLost(reason));
  workersLost.value += 1;
}

/** No event tells of a worker that hangs or was killed, so it has to keep answering. */
function watch(watched: Connection): void {
  let missed = 0;
  watched.heartbeat = setInterval(async () => {
    if (++missed > MISSED_BEATS_ALLOWED) return discardWorker("Lua stopped answering.");
    await watched.remote.ping();
    missed = 0;
  }, HEARTBEAT_MS);
}

function connect(): Connection {
  const worker = new Worker(new URL("../../worker/index.ts", import.meta.url), { type: "module" });
  const created: Connection = { worker, remote: wrap(worker), waiting: new Set() };
  worker.addEventListener("error", ({ message }) => {
    discardWorker(message ? `Lua crashed: ${message}` : "Lua could not be loaded.");
  });
  void created.remote.ping().then(() => watch(created));
  return created;
}

/** Calls the worker. Rejects with `WorkerLost` if it dies first. */
export function callWorker<T>(call: (worker: Remote<WorkerMethods>) => Promise<T>): Promise<T> {
  connection ??= connect();
  const { remote, waiting } = connection;
  return new Promise<T>((resolve, reject) => {
    waiting.add(reject);
    call(remote)
      .then(resolve, (error: unknown) => {
        // After a trap, the WebAssembly instance cannot be trusted.
        const trapped = error instanceof Error && error.name === "RuntimeError";
        if (trapped) discardWorker(`Lua crashed: ${error.message}`);
        reject(error);
      })
      .finally(() => waiting.delete(reject));
  });
}
