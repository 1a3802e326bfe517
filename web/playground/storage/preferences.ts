import { type Signal, signal } from "@preact/signals";

/** A setting that this browser remembers. Where it cannot, the setting lasts for the visit. */
export function preference<T>(name: string, initial: T): Signal<T> {
  const key = `lunette.${name}`;
  const setting = signal(initial);
  const quietly = (access: () => void): void => {
    try {
      access();
    } catch {
      // Blocked storage is reported when a draft cannot be saved.
    }
  };
  quietly(() => {
    setting.value = JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
  });
  const stored = setting.peek();
  let changed = false;
  setting.subscribe((value) => {
    changed ||= value !== stored;
    if (changed) quietly(() => localStorage.setItem(key, JSON.stringify(value)));
  });
  return setting;
}
