import type { JSX } from "preact";
import type { Size } from "../../python/protocol";
import { facts } from "../../works/facts";

const NEARLY_FULL = 0.9;

function Gauge({
  unit,
  used,
  most,
  before,
}: {
  unit: "lines" | "bytes";
  used: number;
  most: number;
  before?: number;
}): JSX.Element {
  const room = Math.min(most, facts.game[unit]);
  const level = used > room ? "over" : used > NEARLY_FULL * room ? "near" : "";
  return (
    <div
      class={`gauge ${level}`}
      role="meter"
      aria-label={unit}
      aria-valuenow={used}
      aria-valuemin={0}
      aria-valuemax={most}
    >
      <span>
        <b>{used}</b> of {most} {unit}
        {before !== undefined && `, from ${before}`}
      </span>
      <div class="track">
        <div style={{ width: `${Math.min(used / most, 1) * 100}%` }} />
      </div>
    </div>
  );
}

export function Gauges({ size, before }: { size: Size; before?: Size }): JSX.Element {
  return (
    <div class="gauges">
      <Gauge unit="lines" used={size.lines} most={size.maxLines} before={before?.lines} />
      <Gauge unit="bytes" used={size.bytes} most={size.maxBytes} before={before?.bytes} />
    </div>
  );
}
