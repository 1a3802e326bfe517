import { signal } from "@preact/signals";
import type { Entry } from "../../worker/messages.ts";

/** What the last run and the prompt have shown. */
export const transcript = signal<readonly Entry[]>([]);

/** While this is set, the console shows it in place of the transcript. */
export const outputAtStep = signal<readonly Entry[] | null>(null);
