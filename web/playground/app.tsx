import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Console } from "./console/console.tsx";
import { Editor } from "./editor/editor.tsx";
import { DropZone, Files } from "./files/files.tsx";
import { Header } from "./header/header.tsx";
import { LessonPane } from "./on-demand/index.ts";
import { Panels } from "./panels.tsx";
import { lessonId } from "./state/project.ts";
import { isStepping, narrow, sidebarOpen } from "./state/view.ts";
import { StepBar } from "./stepper/index.tsx";
import { dialog } from "./ui/dialog.tsx";
import { Notices } from "./ui/notices.tsx";
import { Splitter } from "./ui/splitter.tsx";

const panelShare = signal(47);
/** Stacked under the code, a diagram needs more of the height than the one line that it is about. */
const stackedStepShare = signal(62);
const consoleShare = signal(30);

function Sidebar(): JSX.Element {
  return (
    <aside class={lessonId.value ? "sidebar with-lesson" : "sidebar"}>
      {lessonId.value && <LessonPane id={lessonId.value} />}
      <Files />
    </aside>
  );
}

export function App(): JSX.Element {
  const share = narrow.value && isStepping.value ? stackedStepShare : panelShare;
  const shares = { "--panels": `${share.value}%`, "--console": `${consoleShare.value}%` };
  return (
    <div class="app" style={shares}>
      <Header />
      <div class="body">
        {sidebarOpen.value && <Sidebar key={lessonId.value} />}
        <main class="workspace">
          <StepBar />
          <div class="columns">
            <div class="stack">
              <Editor />
              {!narrow.value && (
                <>
                  <Splitter label="Height of the console" share={consoleShare} stacked />
                  <section class="pane console-pane" aria-label="Output">
                    <Console />
                  </section>
                </>
              )}
            </div>
            <Splitter label="Size of the panels" share={share} stacked={narrow.value} />
            <Panels />
          </div>
        </main>
      </div>
      {dialog.value}
      <Notices />
      <DropZone />
    </div>
  );
}
