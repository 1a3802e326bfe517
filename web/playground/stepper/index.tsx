import type { Panel } from "../panels.tsx";
import { AuditPanel } from "./audit-panel.tsx";
import { BytecodePanel } from "./bytecode-panel.tsx";
import { EnvPanel } from "./env-panel.tsx";
import { MetaPanel } from "./meta-panel.tsx";
import { RequirePanel } from "./require-panel.tsx";
import { VariablesPanel } from "./variables-panel.tsx";
import "./bar.css";
import "./diagram.css";
import "./panels.css";

export { StepBar } from "./bar.tsx";
export { StepControls } from "./controls.tsx";

export const stepperPanels: readonly Panel[] = [
  { id: "meta", title: "Metatables", View: MetaPanel },
  { id: "env", title: "_ENV", View: EnvPanel },
  { id: "require", title: "Modules", View: RequirePanel },
  { id: "variables", title: "Variables", View: VariablesPanel },
  { id: "audit", title: "Sandbox", View: AuditPanel },
  { id: "bytecode", title: "Bytecode", View: BytecodePanel },
];
