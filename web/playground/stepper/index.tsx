import type { Panel } from "../panels.tsx";
import { lazy } from "../ui/lazy.tsx";
import { MetaPanel } from "./meta-panel.tsx";
import "./bar.css";
import "./diagram.css";
import "./parts.css";

export { StepBar } from "./bar.tsx";
export { StepControls } from "./controls.tsx";

const later = (name: keyof typeof import("./other-panels.ts")): Panel["View"] =>
  lazy(async () => (await import("./other-panels.ts"))[name]);

export const stepperPanels: readonly Panel[] = [
  { id: "meta", title: "Metatables", View: MetaPanel },
  { id: "env", title: "_ENV", View: later("EnvPanel") },
  { id: "require", title: "Modules", View: later("RequirePanel") },
  { id: "variables", title: "Variables", View: later("VariablesPanel") },
  { id: "audit", title: "Sandbox", View: later("AuditPanel") },
  { id: "bytecode", title: "Bytecode", View: later("BytecodePanel") },
];
