import { expect, test } from "vitest";
import { libraryFolder } from "../bench/programs.js";
import { runnerFor } from "../support/runner.js";

// The benchmark's programs cover dkjson, inspect, argparse and Penlight.
const programs = {
  luassert: `local check, spy = require("luassert"), require("luassert.spy")
    check.are.same({ 1, { a = 2 } }, { 1, { a = 2 } })
    check.has_error(function() error("boom") end, "boom")
    local double = spy.new(function(n) return n * 2 end)
    print(double(21))
    check.spy(double).was.called_with(21)
    print(pcall(check.are.equal, 1, "1"))
    print(pcall(check.is_not.truthy, 0.5))`,
  luacheck: `local luacheck = require("luacheck")
    local source = assert(io.open("argparse.lua")):read("a") .. " + undefined"
    for _, issue in ipairs(luacheck.check_strings({ source }, { max_line_length = 110 })[1]) do
      print(issue.line, issue.column, luacheck.get_message(issue))
    end`,
};

test.each([
  ["luassert", "5.5"],
  ["luassert", "5.4"],
  ["luacheck", "5.4"],
])("%s prints what it does on real Lua %s", async (library, version) => {
  const run = (name) => runnerFor(name, version)(programs[library], { folder: libraryFolder });
  const expected = await run("real");
  expect(expected).toEqual({ stdout: expect.stringMatching(/./), stderr: "", failure: undefined });
  expect(await run("interpreter")).toEqual(expected);
  expect(await run("jit")).toEqual(expected);
});
