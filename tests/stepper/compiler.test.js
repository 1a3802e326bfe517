import { createLua } from "lunette";
import { expect, test } from "vitest";

const lua = await createLua();
const at = (source, span) => span && source.slice(span.start, span.end);

test.each([
  ["x = y -- x\n", "_ENV.x = _ENV.y -- x\n"],
  [
    "local x = x; return x, 'x', { x = x, y }",
    "local x = _ENV.x; return x, 'x', { x = x, _ENV.y }",
  ],
  ["function a.b:c() return self, a end", "function _ENV.a.b:c() return self, _ENV.a end"],
  ["goto x ::x:: return 'é😀'..x", "goto x ::x:: return 'é😀'.._ENV.x"],
  [
    "global a = 1; global function f() a = f end",
    "global a = 1; global function f() _ENV.a = _ENV.f end",
  ],
  ["#!/bin/lua x\r\nreturn _ENV, _ENV.x", "#!/bin/lua x\r\nreturn _ENV, _ENV.x"],
])("rewriteEnv(%j)", (source, expected) => {
  const rewritten = lua.rewriteEnv(source);
  expect(rewritten.source).toBe(expected);
  for (const name of rewritten.names)
    expect(at(expected, name.rewritten)).toBe(`_ENV.${name.name}`);
  expect(lua.rewriteEnv(expected)).toEqual({ source: expected, names: [] });
});

test("a free name has its _ENV's declaration and its instruction", () => {
  const source = "a = 1\nlocal _ENV = {}\nfunction b(_ENV)\n return c end";
  const rows = lua
    .rewriteEnv(source)
    .names.map(({ name, line, access, environment, instruction }) => [
      name,
      line,
      access,
      environment.binding,
      environment.declaration?.start,
      instruction.opcode,
    ]);
  expect(rows).toEqual([
    ["a", 1, "write", "upvalue", undefined, "SetUpField"],
    ["b", 3, "write", "local", source.indexOf("_ENV"), "SetField"],
    ["c", 4, "read", "parameter", source.lastIndexOf("_ENV"), "GetField"],
  ]);
});

test("names go as far as the first error, which check gives", () => {
  const source = "local é = 1";
  expect(lua.check("return 1")).toBeUndefined();
  expect(lua.check("if x then")).toMatchObject({ line: 1, incomplete: true });
  expect(lua.check(source).message).toContain("<name> expected");
  const broken = "local a, k <const> = '😀', 1\nlocal function f() return a, k, f, g end )";
  expect(at(broken, lua.check(broken).span)).toBe(")");
  expect(
    lua
      .names(broken)
      .slice(3)
      .map(({ name, scope, declaration }) => [name, scope, at(broken, declaration)]),
  ).toEqual([
    ["a", "upvalue", "a"],
    ["k", "constant", "k"],
    ["f", "upvalue", "f"],
    ["g", "free", undefined],
  ]);
  expect(() => lua.rewriteEnv(broken)).toThrow(expect.objectContaining({ kind: "syntax" }));
});

test("a step points at its instruction in the bytecode", () => {
  const source =
    "local function f() local function g() end end\nlocal function h() answer = 1 end\nh()";
  const step = [...lua.trace(source)].find(({ kind }) => kind === "env");
  const { opcode, span } = lua.bytecode(source)[step.function].instructions[step.pc];
  expect([opcode, at(source, span)]).toEqual(["SetUpField", "answer"]);
});
