import type { Panel } from "../panels.tsx";

export const stepperPanels: readonly Panel[] = [];

export const StepControls = (): null => null;

export const StepBar = (): null => null;
