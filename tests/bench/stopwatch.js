function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Gives a function that reads the milliseconds since, as they would be on an idle machine. */
export function startStopwatch() {
  const [cpuStart, start] = [cpuTime(), performance.now()];
  // The first counts other processes too, and the second other threads.
  return () => Math.min(performance.now() - start, cpuTime() - cpuStart);
}
