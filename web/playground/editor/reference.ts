import type { LuaVersion } from "lunette";
import table from "./reference.txt?raw";

export interface Help {
  signature: string;
  text: string;
}

/** Help on the standard library and the metamethods, by name. */
export function reference(version: LuaVersion): Map<string, Help> {
  const entries = new Map<string, Help>();
  for (const line of table.trim().split(/\r?\n/)) {
    const [signature = "", text = "", only = version] = line.split(" | ");
    if (only === version) entries.set(signature.replace(/\(.*/, ""), { signature, text });
  }
  return entries;
}

export function helpCard({ signature, text }: Help): HTMLElement {
  const card = document.createElement("div");
  card.appendChild(document.createElement("code")).textContent = signature;
  card.append(text);
  return card;
}
