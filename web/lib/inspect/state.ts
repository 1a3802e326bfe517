// Looks into a state that has stopped.

import type { Bridge } from "../bridge.ts";
import { anchorOf, isLuaTable } from "../handles.ts";
import type { Runtime } from "../runtime.ts";
import { Services } from "../services.ts";
import { createState } from "../settings.ts";
import type { LuaTable } from "../types.ts";
import { audit, type Roots } from "./audit.ts";
import { parseJson } from "./compiler.ts";
import type { Opener } from "./objects.ts";
import type { Audit, CallFrame, Contents, Seen, State } from "./types.ts";

const informed = new WeakSet<Runtime>();

/** A script can move or drop the library's functions, so their names come from a new state. */
export function learnLibrary(runtime: Runtime): void {
  if (informed.has(runtime)) return;
  const state = createState(runtime, new Services({}), { jit: false });
  state.learnLibrary();
  state.free();
  informed.add(runtime);
}

const only = <T>(bytes: Uint8Array): T => parseJson<T[]>(bytes)[0] as T;

const roots = (bridge: Bridge, anchor: number, id: number) =>
  only<Roots & { value: Seen }>(bridge.state.roots(anchor, id));

const opener = (bridge: () => Bridge): Opener => ({
  open: (value, { position = 0, count = 100 } = {}) =>
    only<Contents>(bridge().state.contents(value.ref ?? 0, position, count)),
});

/** `bridge` throws once the run has moved on. */
export function stateOf(bridge: () => Bridge, run: number): State {
  const { open } = opener(bridge);
  const shared = roots(bridge(), 0, 0);
  return {
    open,
    globals: shared.globals,
    frames: ({ skip = 0, count = 100, coroutine } = {}) =>
      parseJson<CallFrame[]>(bridge().state.frames(run, coroutine?.ref ?? 0, skip, count)),
    find({ id }) {
      const found = id === undefined ? undefined : roots(bridge(), 0, id).value;
      return found?.type === "nil" ? undefined : found;
    },
    audit: (environment) => audit({ open }, environment, shared),
  };
}

export function auditTable(bridge: Bridge, environment: LuaTable): Audit {
  const anchor = isLuaTable(environment) ? anchorOf(environment) : undefined;
  if (anchor?.bridge !== bridge) throw new TypeError("env is a LuaTable of this state");
  learnLibrary(bridge.runtime);
  try {
    const shared = roots(bridge, anchor.number, 0);
    return audit(
      opener(() => bridge),
      shared.value,
      shared,
    );
  } finally {
    bridge.state.stopInspecting(0);
  }
}
