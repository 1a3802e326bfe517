// Shares the thread between runs and the event loop. All runs together hold it for one turn, so
// neither many runs at once nor a chain of short ones can starve it.

const TURN_MS = 10;

// Taken now, because a test's fake timers would stop the clock and never give the next turn.
export const now: () => number = performance.now.bind(performance);
const immediate = globalThis.setImmediate as typeof setImmediate | undefined;

const queue: (() => void)[] = [];
let turnEnd: number | undefined;
let channel: MessageChannel | undefined;

function startNextTurn(): void {
  turnEnd = undefined;
  const next = queue.shift();
  if (!next) return;
  endOfTurn(now());
  next();
}

/** Unlike `setTimeout`, neither of these is delayed, in a hidden tab or when nested. */
function afterEventLoop(): void {
  if (immediate) {
    immediate(startNextTurn);
    return;
  }
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = startNextTurn;
  }
  channel.port2.postMessage(undefined);
}

/** When runs must next give way. A turn starts when this is first asked. */
export function endOfTurn(time: number): number {
  if (turnEnd === undefined) {
    turnEnd = time + TURN_MS;
    afterEventLoop();
  }
  return turnEnd;
}

/** Only for a run whose turn has ended. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => queue.push(resolve));
}

export function isTurnOver(): boolean {
  const time = now();
  return time >= endOfTurn(time);
}
