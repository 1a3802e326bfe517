/**
 * Scrolls `area` as little as it takes to show these of its elements, or else the last of them.
 * The browser's scrollIntoView would also scroll a page that embeds this one.
 */
export function reveal(area: Element | null | undefined, selector: string): void {
  const boxes = Array.from(area?.querySelectorAll(selector) ?? [], (it) =>
    it.getBoundingClientRect(),
  );
  const [first, last] = [boxes[0], boxes.at(-1)];
  if (!area || !first || !last) return;
  const { top, bottom } = area.getBoundingClientRect();
  const margin = 12;
  const toShowFirst = Math.min(0, first.top - margin - top);
  const toShowLast = Math.min(last.bottom + margin - bottom, last.top - top);
  area.scrollTop += Math.max(toShowFirst, toShowLast);
}
