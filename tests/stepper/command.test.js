import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

const command = join(import.meta.dirname, "../../package/command.js");

function lunette(args, input = "") {
  const { status, stdout, stderr } = spawnSync(process.execPath, [command, ...args], {
    input,
    encoding: "latin1",
  });
  return { status, stdout, stderr };
}

test("--trace leaves stdout and the status as they are", () => {
  const source = "x = io.read()\nprint(x)\nos.exit(3)";
  const { status, stdout, stderr } = lunette(["--trace", "-e", source], "typed\n");
  expect([status, stdout]).toEqual([3, "typed\n"]);
  expect(stderr.split("\n").slice(0, 2)).toEqual([
    "(command line):1 line    Next is line 1: `x = io.read()`.",
    '(command line):1 env     `x` means `_ENV.x`, and `_ENV` is `_G`, so `"typed"` is stored there.',
  ]);
  expect(stderr).not.toContain("_ENV.print");
  expect(lunette(["--trace=all", "-e", source]).stderr).toContain("_ENV.print");
});

test("--rewrite-env runs nothing, and keeps every other byte", () => {
  const source = "#!/bin/lua\r\nprint('caf\xe9') -- print\r\n";
  expect(lunette(["--rewrite-env", "-"], Buffer.from(source, "latin1"))).toEqual({
    status: 0,
    stdout: source.replace("print", "_ENV.print"),
    stderr: "",
  });
  expect(lunette(["--rewrite-env", "-e", "x ="])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("unexpected symbol"),
  });
  expect(lunette(["--rewrite-env", "missing.lua"]).stderr).toBe(
    "lunette: cannot open missing.lua\n",
  );
});
