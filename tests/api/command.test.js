import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../web/build/run.js";
import { cases, checkCase } from "../support/command-cases.js";

const script = join(root, "package/command.js");

const ownCases = {
  "--lua and --no-jit": {
    args: ["--lua", "5.4", "--no-jit", "-e", "print(_VERSION)"],
    stdout: "Lua 5.4\n",
  },
  "an unknown version": { args: ["--lua=5.1"], status: 1, stderr: /takes 5.5 or 5.4/ },
  "= in 5.4's interactive mode": {
    args: ["--lua", "5.4", "-i"],
    input: "=1 + 1\n",
    stdout: /> 2\n/,
  },
};

test.each(Object.entries({ ...cases, ...ownCases }))("%s", (_, given) =>
  checkCase([process.execPath, script], given),
);

/** Does `action` to the process each time that it prints. */
async function whenItPrints(source, action) {
  const child = spawn(process.execPath, [script, "-e", source], {
    timeout: 60_000,
    killSignal: "SIGKILL",
  });
  let stderr = "";
  child.stderr.on("data", (data) => (stderr += data));
  child.stdout.on("data", () => action(child));
  const [status, signal] = await once(child, "close");
  return { ending: status ?? signal, stderr };
}

const interrupt = (child) => child.kill("SIGINT");

test("Ctrl-C raises an error", async () => {
  const { ending, stderr } = await whenItPrints("print() while true do end", interrupt);
  expect([ending, stderr]).toEqual([1, expect.stringMatching(/interrupted!\nstack traceback:/)]);
});

test("a second Ctrl-C ends a script that catches the first", async () => {
  const source = "while true do pcall(function() print() while true do end end) end";
  expect((await whenItPrints(source, interrupt)).ending).toBe("SIGINT");
});

test("a prompt is shown before input is read", async () => {
  const source = "io.write '? ' os.exit(io.read 'n')";
  expect((await whenItPrints(source, (child) => child.stdin.write("7\n"))).ending).toBe(7);
});

test("it ends quietly when its reader has gone", async () => {
  const ran = await whenItPrints("while true do print 'y' end", (child) => child.stdout.destroy());
  expect(ran).toEqual({ ending: 141, stderr: "" });
});

test("it runs where the stack is smaller than the usual check of it", () => {
  const args = ["--stack-size=200", script, "-e", "print(1)"];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe("1\n");
});
