import type { JSX } from "preact";

const outlines = {
  play: "M4.5 2.8v10.4L13 8z",
  stop: "M4 4h8v8H4z",
  close: "m4 4 8 8m0-8-8 8",
  plus: "M8 3v10M3 8h10",
  check: "m3 8.5 3.2 3.2L13 4.5",
  left: "m10 3.5-4.5 4.5 4.5 4.5",
  right: "m6 3.5 4.5 4.5L6 12.5",
  down: "m3.5 6 4.5 4.5L12.5 6",
  file: "M4 1.8h5l3.3 3.3v9.1H4zM9 1.8v3.4h3.3",
  newFile: "M3.5 1.8H9l3.5 3.5v8.9h-9zM8 7v4.4M5.8 9.2h4.4",
  folder: "M1.8 3.2h4.4l1.5 1.8h6.5v8H1.8z",
  newFolder: "M1.8 2.8h4.4l1.5 1.8h6.5v8.6H1.8zM8 7v4M6 9h4",
  pencil: "m2.5 13.5.8-3.3 7.7-7.7 2.5 2.5-7.7 7.7z",
  trash: "M2.8 4.3h10.4M6 4V2.2h4V4M4 4.5l.6 9.2h6.8l.6-9.2",
  upload: "M8 10.5v-8M4.8 5.5 8 2.3l3.2 3.2M2.5 10.5v3h11v-3",
  download: "M8 2.3v8M4.8 7.3 8 10.5l3.2-3.2M2.5 10.5v3h11v-3",
  link: "m6.5 9.5 3-3M7 4.5l1.2-1.2a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 0 1-4.5-4.5L4.5 7",
  book: "M8 4C6.5 2.8 4 2.6 1.8 3v9.5c2.2-.4 4.7-.2 6.2 1 1.5-1.2 4-1.4 6.2-1V3C12 2.6 9.5 2.8 8 4zv9.5",
  sidebar: "M2 2.8h12v10.4H2zM6.2 3v10",
  contrast: "M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a5.2 5.2 0 0 0 7.1 7.1z",
  help: "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7zM6.2 6.4C6.2 4.2 9.8 4.2 9.8 6.4 9.8 7.8 8 7.6 8 9m0 2.2v.1",
  sliders: "M2 5h6m3 0h3M9.5 3v4M2 11h3m3 0h6M6.5 9v4",
  clear: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM4 12l8-8",
  outside: "M9.5 2.5h4v4m0-4L7.5 8.5M6.5 3.5h-4v10h10v-4",
} as const;

export type IconName = keyof typeof outlines;

/** A named icon, or an outline of one's own on a 16 by 16 grid. */
export function Icon(props: { name: IconName } | { outline: string }): JSX.Element {
  return (
    <svg class="icon" width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <path d={"name" in props ? outlines[props.name] : props.outline} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  small?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, small, onClick }: IconButtonProps): JSX.Element {
  const classes = small ? "button quiet small" : "button quiet";
  return (
    <button type="button" class={classes} aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
