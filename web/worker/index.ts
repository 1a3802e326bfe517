import { expose } from "comlink";

const methods = { ping: (): void => {} };

export type WorkerMethods = typeof methods;

expose(methods);
