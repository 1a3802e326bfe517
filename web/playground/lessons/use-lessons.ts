import { useEffect, useState } from "preact/hooks";
import { reportProblem } from "../state/notices.ts";
import type { Lesson } from "./parse.ts";

/** The lessons, once they have loaded. They are no part of a first visit's download. */
export function useLessons(): readonly Lesson[] {
  const [lessons, setLessons] = useState<readonly Lesson[]>([]);
  useEffect(() => {
    import("./catalogue.ts").then((loaded) => setLessons(loaded.lessons), reportProblem);
  }, []);
  return lessons;
}
