import * as fc from "fast-check";
import { deflateSync, strToU8 } from "fflate";
import { expect, test } from "vitest";
import { isValidPath } from "../../web/playground/files/paths.ts";
import { decodeLink, encodeLink, LinkError } from "../../web/playground/storage/links.ts";
import { welcome } from "../../web/playground/storage/welcome.ts";

const path = fc.oneof(
  fc.string({ unit: "grapheme" }).filter(isValidPath),
  fc.constant("__proto__"),
);
const content = fc.oneof(fc.string({ unit: "binary" }), fc.uint8Array());

test("any project survives a link", async () => {
  const entries = fc.array(fc.tuple(path, content), { minLength: 1 });
  const property = fc.asyncProperty(entries, fc.nat(), async (files, step) => {
    const project = { ...welcome.project, files: new Map(files), entry: files[0][0] };
    expect(await decodeLink(await encodeLink({ project, step }))).toEqual({
      project,
      step,
      altered: false,
    });
  });
  await fc.assert(property, { seed: 1 });
});

test("a link opens whole if fflate packed it, as it did in the first release", async () => {
  const source = fc.tuple(fc.string({ unit: "binary", size: "large" }), fc.nat(300));
  const property = fc.asyncProperty(source, async ([text, times]) => {
    const files = { "main.lua": text.repeat(times) };
    const packed = Buffer.from(deflateSync(strToU8(JSON.stringify({ files }))));
    const { project } = await decodeLink(`#v1.${packed.toString("base64url")}`);
    expect(Object.fromEntries(project.files)).toEqual(files);
  });
  await fc.assert(property, { seed: 1 });
});

async function isNoticed(damaged) {
  try {
    const { altered, project } = await decodeLink(damaged);
    return altered || project.files.get("main.lua") === welcome.project.files.get("main.lua");
  } catch (error) {
    return error instanceof LinkError;
  }
}

test("no cut, and no changed or lost character, gives other code without a warning", async () => {
  const link = await encodeLink(welcome);
  for (let at = "#v1.".length; at < link.length; at++) {
    const [before, after] = [link.slice(0, at), link.slice(at + 1)];
    for (const damaged of [before, before + after, `${before}A${after}`, `${before}z${after}`]) {
      expect(await isNoticed(damaged), damaged).toBe(true);
    }
  }
});
