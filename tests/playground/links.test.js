import fc from "fast-check";
import { expect, test } from "vitest";
import { isValidPath } from "../../web/playground/files/paths.ts";
import { decodeLink, encodeLink, LinkError } from "../../web/playground/storage/links.ts";
import { welcome } from "../../web/playground/storage/welcome.ts";

const path = fc.oneof(
  fc.string({ unit: "grapheme" }).filter(isValidPath),
  fc.constant("__proto__"),
);
const content = fc.oneof(fc.string({ unit: "binary" }), fc.uint8Array());

test("any project survives a link", () => {
  const entries = fc.array(fc.tuple(path, content), { minLength: 1 });
  const property = fc.property(entries, fc.nat(), (files, step) => {
    const project = { ...welcome.project, files: new Map(files), entry: files[0][0] };
    expect(decodeLink(encodeLink({ project, step }))).toEqual({ project, step, altered: false });
  });
  fc.assert(property, { seed: 1 });
});

function isNoticed(damaged) {
  try {
    const { altered, project } = decodeLink(damaged);
    return altered || project.files.get("main.lua") === welcome.project.files.get("main.lua");
  } catch (error) {
    return error instanceof LinkError;
  }
}

test("no cut, and no changed or lost character, gives other code without a warning", () => {
  const link = encodeLink(welcome);
  for (let at = "#v1.".length; at < link.length; at++) {
    const [before, after] = [link.slice(0, at), link.slice(at + 1)];
    for (const damaged of [before, before + after, `${before}A${after}`, `${before}z${after}`]) {
      expect(isNoticed(damaged), damaged).toBe(true);
    }
  }
});
