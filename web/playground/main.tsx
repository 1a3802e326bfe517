import "./tokens.css";
import "./base.css";
import "./layout.css";
import "./ui/ui.css";
import "./header/header.css";
import "./files/files.css";
import "./editor/editor.css";
import "./console/console.css";
import { render } from "preact";
import { App } from "./app.tsx";
import { onShortcut } from "./header/shortcuts.ts";
import { followLessonTabs } from "./lessons/entry.ts";
import { luaWorker } from "./runtime/client.ts";
import { projectName } from "./state/project.ts";
import { embedded } from "./state/view.ts";
import { startAutosave } from "./storage/autosave.ts";
import { followAddress } from "./storage/navigation.ts";

// Lua loads while the draft is read and the page is drawn. A failure shows at its first use.
luaWorker.call((worker) => worker.check("", "5.5")).catch(() => {});

// No top-level await: the lessons' code imports this module, and would wait for it forever.
void followAddress().then(() => {
  if (!embedded) startAutosave();
  followLessonTabs();
  projectName.subscribe((name) => {
    document.title = `${name} · Lunette, a Lua playground`;
  });
  addEventListener("popstate", followAddress);
  addEventListener("keydown", onShortcut);
  render(<App />, document.body);
});
