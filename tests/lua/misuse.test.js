// Mistakes that can crash real Lua, and so cannot be among the scripts that it also runs.
import { createLua, LuaError } from "lunette";
import { describe, expect, test } from "vitest";
import { configurations } from "../support/package.js";

const busy = `local function busy(visit, ...)
  local list, text = { 3, 1, 2, visit(), ... }, ""
  for i = 1, 3 do visit() end
  for x = 0.5, 2 do visit() end
  for key in pairs({ a = 1, b = 2 }) do visit() end
  for _, item in ipairs(list) do text = text .. item .. (visit() or "") end
  table.sort(list, function(a, b) visit(); return a < b end)
  local resource <close> = setmetatable({}, { __close = function() visit() end })
  return text:gsub(".", function() visit() end), select("#", ...)
end`;

describe.each(["interpreter", "compile", "early"])("%s", (configuration) => {
  /** Each attempt may return or raise anything, if the state still works afterwards. */
  async function survives(source) {
    const lua = await createLua(configurations[configuration]);
    const [attempt, count] = await lua.run(`${busy}\n${source}`);
    expect(count).toBeGreaterThan(100);
    for (let n = 1; n <= count; n++) {
      await attempt.run([n], { instructions: 50_000 }).catch((error) => {
        if (!(error instanceof LuaError)) throw error;
      });
    }
    expect(await lua.run("collectgarbage(); return ('ok'):rep(2)")).toEqual(["okok"]);
    lua.close();
  }

  test("a binary chunk with one byte changed is refused or runs harmlessly", () =>
    survives(`local binary = string.dump(busy, true)
      return function(n)
        local at, flip = (n - 1) // 3 + 1, ({ 1, 16, 255 })[n % 3 + 1]
        local changed = binary:sub(1, at - 1) .. string.char(binary:byte(at) ~ flip) .. binary:sub(at + 1)
        local env = { pairs = pairs, ipairs = ipairs, select = select, setmetatable = setmetatable, table = { sort = table.sort } }
        local run = assert(load(changed, "=changed", "b", env))
        for _ = 1, 12 do pcall(run, function() end, 4) end
      end, 3 * #binary`));

  test("setlocal may overwrite any slot of any frame", () =>
    survives(`local values = { false, 7, 0.5, "text", {}, type }
      return function(n)
        local value, slot, level = values[n % 6 + 1], n // 6 % 20 - 1, n // 120 % 3 + 2
        local skipped = n // 360 * 3
        coroutine.wrap(busy)(function()
          skipped = skipped - 1
          if skipped < 0 then pcall(debug.setlocal, level + 1, slot, value) end
        end, 4)
      end, 360 * 7`));

  test("setupvalue may overwrite what the library's closures hold", () =>
    survives(`local values = { false, 7, 0.5, "text", {}, type }
      return function(n)
        local closures = { ("ab"):gmatch("."), coroutine.wrap(busy), io.tmpfile():lines(), math.random, package.searchers[2] }
        local closure = closures[n // 6 % 5 + 1]
        debug.setupvalue(closure, n // 30 + 1, values[n % 6 + 1])
        collectgarbage()
        closure()
      end, 120`));
});
