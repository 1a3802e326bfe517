import { expect, test } from "vitest";
import { reduce } from "./reduce.js";
import { render } from "./statements.js";

test("a program is reduced to the statements and blocks that the failure needs", async () => {
  const loop = { open: "while x do", body: ["b()", "fault()"], close: "end" };
  const program = ["a()", "cause()", { open: "do", body: ["c()", loop], close: "end" }, "d()"];
  const fails = (candidate) => /cause.*while.*fault/s.test(render(candidate));
  expect(render(await reduce(program, fails))).toBe("cause()\nwhile x do\n  fault()\nend\n");
});
