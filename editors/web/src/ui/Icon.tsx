import type { JSX } from "preact";

const PATHS = {
  check: "M3 8.5l3.2 3.2L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  dark: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  down: "M4 6l4 4 4-4",
  download: "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  error: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6 6l4 4M10 6l-4 4",
  help: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6.3 6.5A1.7 1.7 0 1 1 8 8.2V9M8 11.2v.1",
  light:
    "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  line: "M2.5 9a5.5 5.5 0 0 1 10.5-2M13.5 3v4h-4M8 12.5v.1",
  link: "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.1 3.1 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 0 1-4.5-4.5L4.5 7",
  open: "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z",
  options: "M2 5h6M11 5h3M2 11h3M8 11h6M9.5 3v4M6.5 9v4",
  paste: "M5.5 3.5h-2v10.5h9V3.5h-2M5.5 2h5v3h-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  plot: "M2 12l3.5-5.5 3.5 4L14 4",
  reset: "M3 8a5 5 0 1 0 1.6-3.7L2.8 6M2.5 2.8V6h3.3",
  run: "M4.5 3l8.5 5-8.5 5z",
  step: "M3.5 3.5L10 8l-6.5 4.5zM12.5 3.5v9",
  stop: "M4 4h8v8H4z",
  system: "M2 3h12v8H2zM5.5 13.5h5",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  warning: "M8 2.5l6.2 11H1.8zM8 6.8v2.7M8 11.5v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, label }: { name: IconName; label?: string }): JSX.Element {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}
