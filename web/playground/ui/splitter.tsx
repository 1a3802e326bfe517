import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

interface SplitterProps {
  label: string;
  /** How much of the parent, in percent, the pane after the splitter takes. */
  share: Signal<number>;
  stacked: boolean;
}

export function Splitter({ label, share, stacked }: SplitterProps): JSX.Element {
  function resize(percent: number): void {
    share.value = Math.round(Math.min(80, Math.max(12, percent)) * 10) / 10;
  }

  function drag(event: PointerEvent): void {
    const handle = event.currentTarget as HTMLElement;
    const box = handle.parentElement?.getBoundingClientRect();
    if (!box || !handle.hasPointerCapture(event.pointerId)) return;
    const fraction = stacked
      ? (box.bottom - event.clientY) / box.height
      : (box.right - event.clientX) / box.width;
    resize(100 * fraction);
  }

  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={stacked ? "horizontal" : "vertical"}
      aria-valuenow={share.value}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={({ key }) => {
        const change = { ArrowLeft: 4, ArrowUp: 4, ArrowRight: -4, ArrowDown: -4 }[key];
        if (change) resize(share.value + change);
      }}
    />
  );
}
