// What a visit does not need in order to edit, run and step. It is downloaded as one file.
import "../header/dialogs.css";
import "../lessons/lessons.css";

export { downloadProject } from "../files/download.ts";
export { EnvironmentDialog } from "../files/environment.tsx";
export { takeChosen, takeDropped } from "../files/upload.ts";
export { DraftsDialog } from "../header/drafts.tsx";
export { EmbedDialog } from "../header/embed.tsx";
export { HelpDialog } from "../header/help.tsx";
export { LessonsDialog } from "../lessons/list.tsx";
export { LessonPane } from "../lessons/pane.tsx";
