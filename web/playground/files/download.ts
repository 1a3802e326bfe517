import { project, projectName, writtenFiles } from "../state/project.ts";
import { isValidPath } from "./paths.ts";
import { zipProject } from "./zip.ts";

/** Downloads the project, with the new files that its last run wrote. */
export function downloadProject(): void {
  const written = [...writtenFiles.value].filter(([path]) => isValidPath(path));
  const files = new Map([...written, ...project.value.files]);
  const archive = new Blob([zipProject({ ...project.value, files })], { type: "application/zip" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(archive);
  link.download = `${projectName.value.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "project"}.zip`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
