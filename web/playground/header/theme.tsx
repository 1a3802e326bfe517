import type { JSX } from "preact";
import { preference } from "../storage/preferences.ts";
import { IconButton } from "../ui/icon.tsx";

const theme = preference<"light" | "dark" | "system">("theme", "system");
theme.subscribe((chosen) => {
  document.documentElement.dataset.theme = chosen;
});

/** Switching back to the system's theme follows the system again. */
function switchTheme(): void {
  const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  theme.value = theme.value === opposite ? "system" : opposite;
}

export function ThemeSwitch(): JSX.Element {
  return <IconButton icon="contrast" label="Light or dark" onClick={switchTheme} />;
}
