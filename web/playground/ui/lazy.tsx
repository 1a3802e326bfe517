import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { reportProblem } from "../state/notices.ts";

/** A component whose code is downloaded when it is first shown. */
export function lazy(load: () => Promise<ComponentType>): ComponentType {
  const loaded = signal<ComponentType | null>(null);
  function keep(component: ComponentType): void {
    loaded.value = component;
  }
  return function Lazy() {
    useEffect(() => void load().then(keep, reportProblem), []);
    const View = loaded.value;
    return View && <View />;
  };
}
