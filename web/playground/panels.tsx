import type { ComponentType, JSX } from "preact";
import { Console } from "./console/console.tsx";
import { consoleInFront, narrow, type PanelId, panel } from "./state/view.ts";
import { stepperPanels } from "./stepper/index.tsx";
import { lazy } from "./ui/lazy.tsx";
import { type Tab, Tabs } from "./ui/tabs.tsx";

export interface Panel {
  id: PanelId;
  title: string;
  /** Mounted only while the panel is open. */
  View: ComponentType;
}

const panels: readonly Panel[] = [
  ...stepperPanels,
  {
    id: "compiled",
    title: "Compiled",
    View: lazy(async () => (await import("./compiled/panel.tsx")).CompiledPanel),
  },
];

function select(id: PanelId | "console"): void {
  consoleInFront.value = id === "console";
  if (id !== "console") panel.value = id;
}

export function Panels(): JSX.Element {
  const tabs: readonly Tab<PanelId | "console">[] = narrow.value
    ? [{ id: "console", title: "Console" }, ...panels]
    : panels;
  const selected = narrow.value && consoleInFront.value ? "console" : panel.value;
  const open = panels.find(({ id }) => id === selected);
  return (
    <section class="pane panels" aria-label="Inside Lua">
      <div class="pane-head">
        <Tabs label="Panels" tabs={tabs} selected={selected} onSelect={select} />
      </div>
      {selected === "console" && <Console />}
      {open && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <div key={open.id} class="panel" role="tabpanel" aria-label={open.title} tabIndex={0}>
          <open.View />
        </div>
      )}
    </section>
  );
}
