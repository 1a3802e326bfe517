import type { JSX } from "preact";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";
import { solved } from "./exercise.ts";
import { Inline } from "./prose.tsx";
import { useLessons } from "./use-lessons.ts";

export function LessonsDialog(): JSX.Element {
  const lessons = useLessons();
  const chapters = [...new Set(lessons.map(({ chapter }) => chapter))];
  return (
    <Dialog title="Lessons" wide>
      <p class="muted">
        Each is a short program to step through, and an exercise that checks itself. Opening one
        leaves your drafts as they are.
      </p>
      <div class="chapters">
        {chapters.map((chapter) => (
          <section key={chapter}>
            <h3 class="eyebrow">{chapter}</h3>
            {lessons.map(
              ({ id, title, summary, chapter: own }, index) =>
                own === chapter && (
                  <a key={id} href={`#lesson=${id}`} onClick={closeDialog}>
                    {solved.value.includes(id) ? (
                      <span class="number solved" role="img" aria-label="Solved">
                        <Icon name="check" />
                      </span>
                    ) : (
                      <span class="number">{index + 1}</span>
                    )}
                    <b>{title}</b>
                    <span class="muted">
                      <Inline text={summary} />
                    </span>
                  </a>
                ),
            )}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
