import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { reportProblem } from "../state/notices.ts";

/** A component whose code is downloaded when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | null>(null);
  function keep(component: ComponentType<Props>): void {
    loaded.value = component;
  }
  return function Lazy(props: Props) {
    useLayoutEffect(() => void load().then(keep, reportProblem), []);
    const View = loaded.value;
    return View && <View {...props} />;
  };
}
