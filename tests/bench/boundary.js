// The cost of crossing between JavaScript and Lua. Each case gives a function to time, whose result
// is checked.

/** Each engine gives a function that opens a state. */
export const embeddings = {
  async lunette() {
    const { createLua } = await import("lunette");
    return async (globals) => {
      const lua = await createLua({ globals });
      return { evaluate: (source) => lua.runSync(source)[0], close: () => lua.close() };
    };
  },
  async wasmoon() {
    const { LuaFactory } = (await import("wasmoon")).default;
    const factory = new LuaFactory(globalThis.document && "/node_modules/wasmoon/dist/glue.wasm");
    return async (globals = {}) => {
      // Copying tables is faster here than the proxies that it uses by default.
      const lua = await factory.createEngine({ enableProxy: false });
      for (const [name, value] of Object.entries(globals)) lua.global.set(name, value);
      return { evaluate: (source) => lua.doStringSync(source), close: () => lua.global.close() };
    };
  },
};

function sum(count, term) {
  let total = 0;
  for (let index = 0; index < count; index++) total += term(index);
  return total;
}

const records = () =>
  Array.from({ length: 10_000 }, (_, id) => ({ id, name: `user ${id}`, score: id / 4, on: true }));

const echoing = (count, text) => async (open) => {
  const echo = (await open()).evaluate("return function(text) return text end");
  return () => sum(count, () => echo(text).length);
};

export const cases = {
  "Lua calling JS": {
    result: 200_000,
    async prepare(open) {
      const lua = await open({ add: (a, b) => a + b });
      return lua.evaluate(`return function()
        local add, total = add, 0
        for _ = 1, 200000 do total = add(total, 1) end
        return total
      end`);
    },
  },
  "JS calling Lua": {
    result: 100_000,
    async prepare(open) {
      const subtract = (await open()).evaluate("return function(a, b) return a - b end");
      return () => sum(100_000, (index) => subtract(index + 1, index));
    },
  },
  "short strings in and out": {
    result: 1_200_000,
    prepare: echoing(50_000, "a few words of some text"),
  },
  "100 kB strings in and out": { result: 2e7, prepare: echoing(200, "some text ".repeat(10_000)) },
  "accented text in and out": { result: 2e6, prepare: echoing(200, "crème brûl".repeat(1000)) },
  "10,000 records in": {
    result: 49_995_000,
    async prepare(open) {
      const total = (await open()).evaluate(`return function(records)
        local total = 0
        for i = 1, #records do total = total + records[i].id end
        return total
      end`);
      const list = records();
      return () => total(list);
    },
  },
  "10,000 records out": {
    result: 49_995_000,
    async prepare(open) {
      const get = (await open()).evaluate(`local records = {}
        for id = 0, 9999 do
          records[id + 1] = { id = id, name = "user " .. id, score = id / 4, on = true }
        end
        return function() return records end`);
      return () => get().reduce((total, { id }) => total + id, 0);
    },
  },
  "creating and closing a state": {
    result: 500,
    prepare: (open) => async () => {
      let count = 0;
      for (let index = 0; index < 500; index++) {
        const lua = await open();
        count += lua.evaluate("return 1");
        lua.close();
      }
      return count;
    },
  },
  "import to first result": {
    result: 2,
    isCold: true,
    prepare: (open) => async () => (await open()).evaluate("return 1 + 1"),
  },
};
