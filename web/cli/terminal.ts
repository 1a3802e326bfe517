// Stdin when it is a terminal. It is read asynchronously, so that Ctrl-C is seen meanwhile.

import { ReadStream } from "node:tty";
import { flush } from "./streams.ts";

let stream: ReadStream | undefined;

/** A stream ends for good at Ctrl-D, but the user can go on typing. */
export function terminal(): ReadStream {
  if (!stream?.readable) stream = new ReadStream(0);
  return stream;
}

/** The next line that the user types, or nothing if `signal` comes first. */
export function readTerminal(signal: AbortSignal): Promise<Uint8Array | undefined> {
  const stdin = terminal();
  flush();
  return new Promise((resolve) => {
    const finish = (data?: unknown) => {
      stdin.off("data", finish).off("end", finish).pause();
      signal.removeEventListener("abort", finish);
      resolve(data instanceof Uint8Array ? data : undefined);
    };
    stdin.on("data", finish).on("end", finish).resume();
    signal.addEventListener("abort", finish);
  });
}
