// What the command does, in cases that real Lua must pass as well.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";

const files = {
  "args.lua": "#!/usr/bin/env lua\nprint(#arg, arg[0], arg[-1] ~= nil, ...)",
  "mod-v2.lua": "return {name = ...}",
  "init.lua": "greeting = 'from a file'",
  "saved.lua": Buffer.from("\xef\xbb\xbfprint(#'caf\xe9')\r\nerror('caf\xe9')\r\n", "latin1"),
};

const finalizer = "kept = setmetatable({}, {__gc = function() print 'finalized' end})";
const closable = "local _ <close> = setmetatable({}, {__close = function() print 'closed' end})";

/** `stdout` and `stderr` are Latin-1 text, or patterns. "lua: " stands for the program's name. */
export const cases = {
  "a script gets its arguments": {
    args: ["args.lua", "-e", "b c"],
    stdout: "2\targs.lua\ttrue\t-e\tb c\n",
  },
  "-- ends the options": { args: ["--", "args.lua"], stdout: "0\targs.lua\ttrue\n" },
  "- runs stdin": { args: ["-", "a"], input: "print(arg[0], ...)", stdout: "-\ta\n" },
  "with nothing to do, it runs stdin": { input: "print(1)", stdout: "1\n" },
  "-e and -l take effect in order": {
    args: ["-eprint(mod)", "-l", "mod-v2", "-lm=mod-v2", "-e", "print(mod.name, m == mod)"],
    stdout: "nil\nmod-v2\ttrue\n",
  },
  "arguments come from arg": { args: ["-e", "arg[1] = 2.0", "args.lua", "x"], stdout: /\t2\.0\n$/ },
  "-v shows the version": { args: ["-v"], input: "print 'unread'", stdout: /^Lua 5\.\d.*\n$/ },
  "-W turns warnings on": {
    args: ["-e", "warn 'a'", "-W", "-e", "warn 'b'"],
    stderr: "Lua warning: b\n",
  },
  LUA_INIT: { args: ["-e", "print(x)"], env: { LUA_INIT: "x = 1" }, stdout: "1\n" },
  "a versioned LUA_INIT that names a file": {
    args: ["-e", "print(greeting)"],
    env: { LUA_INIT: "error()", LUA_INIT_5_4: "@init.lua", LUA_INIT_5_5: "@init.lua" },
    stdout: "from a file\n",
  },
  "-E ignores the environment": {
    args: ["-E", "-e", "print(x, package.path == 'p', os.getenv 'LUA_PATH')"],
    env: { LUA_INIT: "x = 1", LUA_PATH: "p" },
    stdout: "nil\tfalse\tp\n",
  },
  "an unknown option": {
    args: ["-x"],
    status: 1,
    stderr: /^lua: unrecognized option '-x'\nusage: /,
  },
  "a missing argument": { args: ["-e"], status: 1, stderr: /^lua: '-e' needs argument\nusage: / },
  "a missing script": { args: ["no.lua"], status: 1, stderr: /^lua: cannot open no\.lua/ },
  "a syntax error": {
    args: ["-e", "x ="],
    status: 1,
    stderr: "lua: (command line):1: unexpected symbol near <eof>\n",
  },
  "a runtime error closes and finalizes": {
    args: ["-e", `${finalizer} ${closable} error('bad')`],
    status: 1,
    stdout: "closed\nfinalized\n",
    stderr:
      /^lua: \(command line\):1: bad\nstack traceback:\n\t\[C]: in \w+ 'error'\n.*main chunk\n\t\[C]: in \?\n$/,
  },
  "an error of nil": {
    args: ["-e", "error()"],
    status: 1,
    stderr: /^lua: \(error object is a nil value\)\nstack/,
  },
  "an error that describes itself": {
    args: ["-e", "error(setmetatable({}, {__tostring = function() return 'told' end}))"],
    status: 1,
    stderr: "lua: told\n",
  },
  "a file with a BOM, CRLF and Latin-1": {
    args: ["saved.lua"],
    status: 1,
    stdout: "4\n",
    stderr: /^lua: saved\.lua:2: caf\xe9\n/,
  },
  "os.exit": {
    args: ["-e", `${finalizer} ${closable} io.write 'a' os.exit(258)`],
    status: 2,
    stdout: "a",
  },
  "os.exit that closes": {
    args: ["-e", `${finalizer} ${closable} os.exit(false, true)`],
    status: 1,
    stdout: "closed\nfinalized\n",
  },
  "bytes pass through": {
    args: ["-e", "io.write(io.read 'a')"],
    input: "\0\xff\r\n".repeat(50_000),
    stdout: "\0\xff\r\n".repeat(50_000),
  },
  "real files": {
    args: [
      "-e",
      `
      local f = assert(io.open("a", "w+")) f:write("hello") f:seek("set", 1) print(f:read(3)) f:close()
      f = io.open("a", "a") f:write("!") f:close()
      print(os.rename("a", "b"), io.open("b"):read("a"), os.remove("b"), io.open("b"))
      print(io.open("."):read(1))
      local name = os.tmpname() print(io.open(name):read("a"), os.remove(name))`,
    ],
    stdout:
      "ell\ntrue\thello!\ttrue\tnil\tb: No such file or directory\t2\nnil\tIs a directory\t21\n\ttrue\n",
  },
  "files left open are written": {
    args: ["-e", "io.open('a', 'w'):write('x') os.exit(0)"],
    written: { a: "x" },
  },
  commands: {
    args: [
      "-e",
      `
      print(os.execute()) io.flush() print(os.execute("echo out; exit 3"))
      print(os.execute("kill -9 $$"))
      local pipe = io.popen("echo piped") print(pipe:read("l"), pipe:close()) io.flush()
      pipe = io.popen("cat", "w") pipe:write("fed\\n") pipe:close()`,
    ],
    stdout: "true\nout\nnil\texit\t3\nnil\tsignal\t9\npiped\ttrue\texit\t0\nfed\n",
  },
  "the interactive mode": {
    args: ["-i"],
    input:
      "x = 20\nx + 1.0, 1 << 62\nif x then\nprint 'yes' end\nerror('e', 0)\n_PROMPT = 'lua> '\nio.read():upper()\nline\n",
    stdout: /21\.0\t4611686018427387904\n[\s\S]*>> [\s\S]*yes\n[\s\S]*lua> [\s\S]*LINE\nlua> \n$/,
    stderr: /^e\nstack traceback:/,
  },
};

export function checkCase(
  [program, ...options],
  { args = [], input = "", env, written = {}, ...expected },
) {
  const cwd = mkdtempSync(join(tmpdir(), "lunette-"));
  try {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
    const ran = spawnSync(program, [...options, ...args], {
      cwd,
      env: { PATH: process.env.PATH, ...env },
      input: Buffer.from(input, "latin1"),
      encoding: "latin1",
      timeout: 60_000,
    });
    const stderr = ran.stderr.replace(`${program}: `, "lua: ").replace("lunette: ", "lua: ");
    const matching = (text = "") => (text instanceof RegExp ? expect.stringMatching(text) : text);
    expect({ status: ran.status, stdout: ran.stdout, stderr }).toEqual({
      status: expected.status ?? 0,
      stdout: matching(expected.stdout),
      stderr: matching(expected.stderr),
    });
    for (const [name, text] of Object.entries(written))
      expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
