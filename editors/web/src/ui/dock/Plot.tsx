import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Series } from "../../python/protocol";

const HEIGHT = 104;
const SHORTEST_SPAN = 20;
// A canvas does not follow the theme, so these suit both.
const [LINE, LABELS, GRID] = ["#e8710a", "#7c8696", "#7c86962b"];

const format = (value: number): string => String(Number(value.toPrecision(7)));
const AXIS: uPlot.Axis = {
  stroke: LABELS,
  font: "11px system-ui",
  grid: { stroke: GRID, width: 1 },
  ticks: { show: false },
  gap: 4,
};

function create(parent: HTMLElement, readout: HTMLElement): uPlot {
  const showPoint = ({ cursor: { idx }, data: [ticks, values] }: uPlot): void => {
    const value = typeof idx === "number" ? values?.[idx] : null;
    readout.textContent = typeof value === "number" ? `${format(value)} at tick ${ticks[idx ?? 0] ?? ""}` : "";
  };
  const options: uPlot.Options = {
    width: parent.clientWidth,
    height: HEIGHT,
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, sync: { key: "ticks" } },
    scales: {
      x: { time: false, range: (_, first, last) => [first, Math.max(last, first + SHORTEST_SPAN)] },
      y: { range: (_, least, most) => (least || most ? uPlot.rangeNum(least, most, 0.1, true) : [0, 1]) },
    },
    axes: [
      {
        ...AXIS,
        size: 20,
        incrs: [1, 2, 5]
          .flatMap((step) => [0, 1, 2, 3, 4, 5, 6, 7, 8].map((power) => step * 10 ** power))
          .sort((a, b) => a - b),
      },
      {
        ...AXIS,
        size: 56,
        space: 22,
        values: (_, splits) => splits.map((each) => (Math.abs(each) < 1e6 ? format(each) : each.toExponential(1))),
      },
    ],
    series: [
      {},
      {
        stroke: LINE,
        width: 1.5,
        points: { show: (plot) => plot.data[0].length < 3, fill: LINE },
        paths: uPlot.paths.stepped?.({ align: 1 }),
      },
    ],
    hooks: { setCursor: [showPoint] },
  };
  return new uPlot(options, [[], []], parent);
}

export function Plot({ series, children }: { series: Series; children?: ComponentChildren }): JSX.Element {
  const { place, unit, ticks, values, failure } = series;
  const parent = useRef<HTMLDivElement>(null);
  const readout = useRef<HTMLElement>(null);
  const plot = useRef<uPlot>(null);

  useLayoutEffect(() => {
    const element = parent.current as HTMLElement;
    const created = (plot.current = create(element, readout.current as HTMLElement));
    const observer = new ResizeObserver(() => created.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, []);
  useLayoutEffect(() => plot.current?.setData([ticks, values]), [ticks, values]);

  const known = values.filter((value) => value !== null);
  const extent = `${known.length} values from ${format(Math.min(...known))} to ${format(Math.max(...known))}`;
  return (
    <figure class="card plot" aria-label={place}>
      <figcaption class="reading">
        <span class="name">
          <b>{place}</b> <small>{unit}</small> <small ref={readout} />
        </span>
        {children}
      </figcaption>
      {!known.length && <p class={failure ? "empty failed" : "empty"}>{failure ?? "No values yet. Run to draw it."}</p>}
      <div ref={parent} class="chart" role="img" aria-label={known.length ? extent : "No values"} />
    </figure>
  );
}
