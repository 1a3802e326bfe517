// Stand-ins for what is in parts.ts, which download it at their first use.
import { reportProblem } from "../state/notices.ts";
import { lazy } from "../ui/lazy.tsx";

const parts = () => import("./parts.ts");

export const DraftsDialog = lazy(async () => (await parts()).DraftsDialog);
export const EmbedDialog = lazy(async () => (await parts()).EmbedDialog);
export const EnvironmentDialog = lazy(async () => (await parts()).EnvironmentDialog);
export const HelpDialog = lazy(async () => (await parts()).HelpDialog);
export const LessonPane = lazy(async () => (await parts()).LessonPane);
export const LessonsDialog = lazy(async () => (await parts()).LessonsDialog);

export function withParts(use: (loaded: Awaited<ReturnType<typeof parts>>) => unknown): void {
  parts().then(use).catch(reportProblem);
}

export const zipAction = {
  label: "Download a zip",
  perform: (): void => withParts(({ downloadProject }) => downloadProject()),
};
