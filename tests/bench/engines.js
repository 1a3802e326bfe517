// The engines that run inside JavaScript, in Node and in a page alike. Each loads its package and
// gives a function that opens a fresh Lua state.

const limits = { timeoutMs: 600_000, instructions: 1e13, memoryBytes: 2 ** 30 };

const lunette = (jit) => async () => {
  const { createLua } = await import("lunette");
  return async (version) => {
    const lua = await createLua({ version, jit, limits });
    return { run: async (source) => (await lua.run(source))[0], close: () => lua.close() };
  };
};

async function wasmoon() {
  const { LuaFactory } = (await import("wasmoon")).default;
  // In a page it would otherwise fetch its wasm from a CDN.
  const factory = new LuaFactory(globalThis.document && "/node_modules/wasmoon/dist/glue.wasm");
  return async () => {
    const lua = await factory.createEngine();
    return { run: (source) => lua.doStringSync(source), close: () => lua.global.close() };
  };
}

async function fengari() {
  const { lua, lauxlib, lualib, to_luastring } = (await import("fengari")).default;
  return () => {
    const state = lauxlib.luaL_newstate();
    lualib.luaL_openlibs(state);
    const run = (source) => {
      const failed = lauxlib.luaL_dostring(state, to_luastring(source));
      const text = lua.lua_gettop(state) > 0 ? lua.lua_tojsstring(state, -1) : undefined;
      if (failed) throw new Error(text);
      return text;
    };
    return { run, close: () => lua.lua_close(state) };
  };
}

export const engines = { lunette: lunette(true), interpreter: lunette(false), wasmoon, fengari };
