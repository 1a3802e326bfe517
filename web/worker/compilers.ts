import { createLua, type Lua, type LuaVersion } from "lunette";

const compilers: Partial<Record<LuaVersion, Promise<Lua>>> = {};

/** A state that only ever compiles. */
export function compilerFor(version: LuaVersion): Promise<Lua> {
  compilers[version] ??= createLua({ version }).catch((error: unknown) => {
    // The download may work the next time.
    delete compilers[version];
    throw error;
  });
  return compilers[version];
}
