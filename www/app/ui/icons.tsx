import type { JSX } from "preact";

const PATHS = {
  background: "M4 16c3 0 3-3 5-3l6.5-6.5a1.4 1.4 0 00-2-2L7 11c0 2-3 2-3 5M13 15h5",
  close: "M5 5l10 10M15 5L5 15",
  down: "M5 8l5 5 5-5",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  fit: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  folder: "M2.5 5v10.5h15V7H10L8 4.5H3z",
  image: "M3 4h14v12H3zM3 14l4.5-4.5L12 14l2-2 3 3M13 7.5h.01",
  link: "M8.5 11.5l3-3M9 6l1.5-1.5a3.5 3.5 0 015 5L14 11M11 14l-1.5 1.5a3.5 3.5 0 01-5-5L6 9",
  lock: "M5 9h10v8H5zM7 9V6a3 3 0 016 0v3",
  minus: "M5 10h10",
  move: "M5 3l10.5 7-4.8 1.2L8 16z",
  object: "M4 16c3 0 3-3 5-3l6.5-6.5a1.4 1.4 0 00-2-2L7 11c0 2-3 2-3 5M13 15h5M15.5 12.5v5",
  pause: "M7 5v10M13 5v10",
  play: "M6.5 4.5v11l9-5.5z",
  plus: "M5 10h10M10 5v10",
  region: "M6 2v12h12M2 6h12v12",
  remove: "M8 16l-4.5-4.5L11 4l5.5 5.5L10 16zM7 8l5.5 5.5M10 16h7",
  sideways: "M7.5 6l-4 4 4 4M12.5 6l4 4-4 4",
  undo: "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9",
  up: "M5 12l5-5 5 5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
