export { type Compilation, type CompiledExit, watchCompilations } from "./compilations.ts";
export { LuaError } from "./error.ts";
export { isLuaHandle, isLuaTable } from "./handles.ts";
export { createLua } from "./lua.ts";
export type * from "./types.ts";
export type { Exposed, Float, Multiple } from "./wrappers.ts";
export { expose, float, hostFunction, multi, nativeLibrary } from "./wrappers.ts";
