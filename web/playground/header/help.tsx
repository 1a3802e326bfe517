import type { JSX } from "preact";
import { Dialog } from "../ui/dialog.tsx";
import { modifier } from "./shortcuts.ts";

const shortcuts: readonly [keys: string, effect: string][] = [
  [`${modifier}+Enter`, "Run"],
  [`${modifier}+.`, "Stop"],
  [`${modifier}+S`, "Copy a link"],
  ["F11, F7", "Step forwards, backwards (also → and ←)"],
  ["F10, Shift+F11", "Step over, out"],
  ["F8, Shift+F8", "Continue forwards, backwards"],
  ["F9", "Set or clear a breakpoint"],
  ["Ctrl+Space", "Show completions; Tab takes one"],
  [`${modifier}+B`, `Go to a declaration or a module (also ${modifier}+click)`],
  [`${modifier}+F`, "Find and replace"],
  [`${modifier}+/`, "Comment lines out"],
  ["Esc, then Tab", "Leave the editor"],
  ["↑ ↓", "At the prompt: earlier lines"],
  ["F2, Delete", "In the files: rename, delete"],
];

export function HelpDialog(): JSX.Element {
  return (
    <Dialog title="About Lunette">
      <p>
        Lunette runs Lua 5.5 and 5.4, and lets you step through what Lua does without telling you:
        how a name finds its value, which metamethod answers, where <code>require</code> looks.
      </p>
      <p class="muted">
        It all happens in this browser. Your code goes nowhere unless you send someone a link, and
        after one visit the page works offline.
      </p>
      <dl class="shortcuts">
        {shortcuts.map(([keys, effect]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">
        <a href="./licenses.md" target="_blank" rel="noopener">
          Licences of the libraries
        </a>
      </p>
    </Dialog>
  );
}
