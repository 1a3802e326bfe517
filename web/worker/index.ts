// The page starts this twice, so that a running program never holds up the stepper.
import { expose } from "comlink";
import { analysis } from "./analysis.ts";
import { execution } from "./execution.ts";
import { stepper } from "./stepper/index.ts";

const methods = { ping: (): void => {}, ...analysis, ...execution, ...stepper };

export type WorkerMethods = typeof methods;

expose(methods);
