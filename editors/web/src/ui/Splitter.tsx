import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

interface Props {
  label: string;
  orientation: "vertical" | "horizontal";
  /** The share of the parent that lies before it. */
  percent: Signal<number>;
}

const STEPS: Record<string, number> = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 };

export function Splitter({ label, orientation, percent }: Props): JSX.Element {
  const set = (value: number): void => {
    percent.value = Math.min(Math.max(value, 15), 85);
  };
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(percent.value)}
      onKeyDown={({ key }) => set(percent.value + (STEPS[key] ?? 0))}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const { left, top, width, height } = (currentTarget.parentElement as Element).getBoundingClientRect();
        set(100 * (orientation === "vertical" ? (clientX - left) / width : (clientY - top) / height));
      }}
    />
  );
}
