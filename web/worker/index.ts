import { expose } from "comlink";
import { analysis } from "./analysis.ts";
import { execution } from "./execution.ts";

const methods = { ping: (): void => {}, ...analysis, ...execution };

export type WorkerMethods = typeof methods;

expose(methods);
