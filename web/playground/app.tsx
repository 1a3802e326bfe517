import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Console } from "./console/console.tsx";
import { Editor } from "./editor/editor.tsx";
import { Panels } from "./panels.tsx";
import { narrow } from "./state/view.ts";
import { StepBar, StepControls } from "./stepper/index.tsx";
import { dialog } from "./ui/dialog.tsx";
import { Notices } from "./ui/notices.tsx";
import { Splitter } from "./ui/splitter.tsx";

const panelShare = signal(47);
const consoleShare = signal(30);

export function App(): JSX.Element {
  const shares = { "--panels": `${panelShare.value}%`, "--console": `${consoleShare.value}%` };
  return (
    <div class="app" style={shares}>
      <header class="header">
        <StepControls />
      </header>
      <div class="body">
        <main class="workspace">
          <StepBar />
          <div class="columns">
            <div class="stack">
              <Editor />
              {!narrow.value && (
                <>
                  <Splitter label="Height of the console" share={consoleShare} stacked />
                  <section class="pane console-pane">
                    <Console />
                  </section>
                </>
              )}
            </div>
            <Splitter label="Size of the panels" share={panelShare} stacked={narrow.value} />
            <Panels />
          </div>
        </main>
      </div>
      {dialog.value}
      <Notices />
    </div>
  );
}
