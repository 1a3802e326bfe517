// Reads the format that README.md describes.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { versions } from "../support/command.js";

const folder = import.meta.dirname;
const expectation = /--(5\.[45])?(!)?(~)?>(?: (.*))?$/gm;

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => name.endsWith(".lua"));
  return names.sort().map((name) => join(path, name));
}

/** Each script once for each version that it runs under. */
export function findScripts(paths = [folder]) {
  return paths.flatMap(filesUnder).flatMap((path) => {
    const source = readFileSync(path);
    const only = /^-- lua: (5\.[45])\n/.exec(source)?.[1];
    const name = relative(folder, path);
    return (only ? [only] : versions).map((version) => ({ name, version, source }));
  });
}

function expectedLines({ source, version }) {
  const lines = { stdout: [], stderr: [] };
  for (const match of source.toString().matchAll(expectation)) {
    const [, only = version, isStderr, isPattern, text = ""] = match;
    if (only !== version) continue;
    const lineNumber = match.input.slice(0, match.index).split("\n").length;
    const fits = (line) => (isPattern ? new RegExp(`^(?:${text})$`).test(line) : line === text);
    lines[isStderr ? "stderr" : "stdout"].push({ text, lineNumber, fits });
  }
  return lines;
}

function compareStream(stream, expected, output) {
  const lines = output === "" ? [] : output.replace(/\n$/, "").split("\n");
  const wrong = expected.slice(0, lines.length).flatMap(({ text, lineNumber, fits }, index) => {
    if (fits(lines[index])) return [];
    return `line ${lineNumber}\n  expected: ${text}\n    actual: ${lines[index]}`;
  });
  if (lines.length > expected.length) wrong.push(`extra ${stream}: ${lines[expected.length]}`);
  if (lines.length < expected.length) {
    wrong.push(`line ${expected[lines.length].lineNumber}: ${stream} ended before this`);
  }
  return wrong;
}

/** What is wrong with a run of a script, as text; empty when it passed. */
export function judge(script, { stdout, stderr, failure }) {
  const expected = expectedLines(script);
  if (expected.stdout.length + expected.stderr.length === 0) return "the script expects nothing";
  const ending =
    failure === undefined
      ? compareStream("stderr", expected.stderr, stderr)
      : [`failed: ${failure}`];
  return [...compareStream("stdout", expected.stdout, stdout).slice(0, 8), ...ending].join("\n");
}
