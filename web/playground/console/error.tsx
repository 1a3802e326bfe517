import { untracked } from "@preact/signals";
import type { Frame } from "lunette";
import type { ComponentChildren, JSX } from "preact";
import { findFile } from "../state/project.ts";
import { jump } from "../state/view.ts";

const FRAMES_SHOWN = 12;

const replacements = new Map([
  ["setfenv", "a local _ENV, or the last argument of load"],
  ["getfenv", "_ENV"],
  ["loadstring", "load"],
  ["unpack", "table.unpack"],
  ["module", "a table that the file returns"],
  ["getn", "the # operator"],
  ["bit32", "the operators &, |, ~, << and >>"],
]);

function Place({ file, line }: { file: string; line: number }): JSX.Element {
  const text = `${file}:${line}`;
  if (untracked(() => findFile(file)) === undefined) return <span>{text}</span>;
  function go(): void {
    jump.value = { file, line };
  }
  return (
    <button type="button" class="link" onClick={go}>
      {text}
    </button>
  );
}

/** Turns each `file:line:` that starts a line, or follows another, into a link. */
function withPlaces(message: string): ComponentChildren {
  const parts = message.split(/(?<=^\t?|: )([^:\n\t]{1,200}):(\d+)(?=:)/m);
  return parts.map((part, index) => {
    if (index % 3 === 1) return <Place key={index} file={part} line={Number(parts[index + 1])} />;
    return index % 3 === 0 && part;
  });
}

export function ErrorReport({ text, frames }: { text: string; frames: Frame[] }): JSX.Element {
  const calls = frames.filter(({ line }) => line !== undefined);
  const missing = /nil value \((?:global|field) '(\w+)'\)/.exec(text)?.[1] ?? "";
  const saysWhere = calls.length === 1 && text.startsWith(`${calls[0]?.file}:${calls[0]?.line}:`);
  return (
    <div class="error">
      {withPlaces(text)}
      {!saysWhere &&
        calls.slice(0, FRAMES_SHOWN).map(({ file, line = 0, name }, index) => (
          <div key={index} class="caller">
            at <Place file={file} line={line} /> {name && `in ${name}`}
          </div>
        ))}
      {calls.length > FRAMES_SHOWN && <div class="caller">and more</div>}
      {replacements.has(missing) && (
        <div class="hint">
          Older versions of Lua had {missing}. Its place is taken by {replacements.get(missing)}.
        </div>
      )}
    </div>
  );
}
