// The panels that a first visit does not show, downloaded together.
import "./other-panels.css";

export { AuditPanel } from "./audit-panel.tsx";
export { BytecodePanel } from "./bytecode-panel.tsx";
export { EnvPanel } from "./env-panel.tsx";
export { RequirePanel } from "./require-panel.tsx";
export { VariablesPanel } from "./variables-panel.tsx";
