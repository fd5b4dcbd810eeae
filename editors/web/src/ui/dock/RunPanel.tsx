import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Card, RunState } from "../../python/protocol";
import { change } from "../../state/library";
import {
  assign,
  giveUp,
  hasErrors,
  isPreparing,
  isRunFresh,
  runFailure,
  runState,
  stop,
  usesScenario,
} from "../../state/run";
import { chosenThread, opened, plotted, toggle } from "../../state/run-view";
import { Icon } from "../Icon";
import { ProgressBar } from "../ProgressBar";
import { Plot } from "./Plot";
import { LineLink } from "./Problems";
import { Rows, Value } from "./Rows";

const STOPS = {
  breakpoint: "Stopped at a breakpoint",
  step: "Stopped before a line",
  fault: "Fault:",
};

/** A sample's scenario has the devices of the sample, which need not suit the program that it has become. */
function ScenarioHint(): JSX.Element | null {
  return usesScenario.value ? (
    <p class="status">
      This run has the devices of the scenario. If your program is meant for others:{" "}
      <button class="small" onClick={() => change({ isBare: true })}>
        Run with bare devices
      </button>
    </p>
  ) : null;
}

function Status({ notices, isOver }: RunState): JSX.Element {
  const stopped = stop.value;
  return (
    <div role="status">
      {hasErrors.value && <p class="status failed">The program has errors, so this is the last run that it had.</p>}
      {isOver && <p class="status">The run has ended. Reset starts it again.</p>}
      {stopped && stopped.reason !== "end" && (
        <p class={stopped.reason === "fault" ? "status failed" : "status"}>
          {STOPS[stopped.reason]} {stopped.text} <LineLink place={stopped.place} />
        </p>
      )}
      {notices.map((text) => (
        <p class="status" key={text}>
          {text}
        </p>
      ))}
      {(notices.length > 0 || stopped?.reason === "fault") && <ScenarioHint />}
    </div>
  );
}

function Variables({ variables, threads, thread }: RunState): JSX.Element {
  const groups = variables.filter(({ rows, place }) => place ?? rows.length);
  return (
    <section class="variables" aria-label="Variables">
      <h2>Variables</h2>
      {threads.length > 1 && (
        <select
          aria-label="Chip or task"
          value={thread}
          onChange={({ currentTarget }) => (chosenThread.value = Number(currentTarget.value))}
        >
          {threads.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
      {groups.map(({ title, frame, place, rows }) => (
        <div class="card" key={`${title}${frame}`}>
          <h3>
            {title} <LineLink place={place} />
          </h3>
          <Rows rows={rows} frame={frame} />
        </div>
      ))}
      <p class="hint">Click left of a line number, or press F9, to stop the run there.</p>
    </section>
  );
}

function DeviceCard({ card: { key, kind, label, pins, rows, hidden } }: { card: Card }): JSX.Element {
  const isOpen = opened.value.includes(key);
  return (
    <article class="card" aria-label={key}>
      <h3>
        {key}
        {pins.map((pin) => (
          <code class="tag" key={pin}>
            {pin}
          </code>
        ))}
      </h3>
      <p class="kind" title={kind}>
        {label && `“${label}” · `}
        {kind}
      </p>
      <Rows rows={rows} frame={null} />
      {(isOpen || hidden > 0) && (
        <button class="more" aria-expanded={isOpen} onClick={() => toggle(opened, key)}>
          {isOpen ? "Fewer" : `${hidden} more`} <Icon name="down" />
        </button>
      )}
    </article>
  );
}

function Plots({ plots, printed }: RunState): JSX.Element {
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    section.current?.scrollTo({ top: 0 });
  }, [plots[0]?.place]);
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    const input = (event.currentTarget as HTMLFormElement).elements[0] as HTMLInputElement;
    if (input.value.trim()) plotted.value = [...new Set([input.value.trim(), ...plotted.value])];
    input.value = "";
  };
  return (
    <section class="plots" aria-label="Plots" ref={section}>
      <h2>Plots</h2>
      {plots.map((series) => (
        <Plot key={series.place} series={series}>
          {series.now && (
            <Value
              label={`${series.place} now`}
              value={series.now}
              onSet={(text) => assign(series.place, text, null)}
            />
          )}
          <button class="quiet" aria-label={`Remove ${series.place}`} onClick={() => toggle(plotted, series.place)}>
            <Icon name="close" />
          </button>
        </Plot>
      ))}
      <form class="row" onSubmit={add}>
        <input aria-label="Value to plot" placeholder="d0.Temperature, or a C variable" spellcheck={false} />
        <button>Plot</button>
      </form>
      {!plots.length && (
        <p class="hint">
          Or press <Icon name="plot" label="Plot" /> beside any value.
        </p>
      )}
      {printed.length > 0 && (
        <>
          <h2>Printed</h2>
          <div class="card printed" role="log" aria-live="off" aria-label="Printed" tabIndex={0}>
            <pre>{printed.join("\n")}</pre>
          </div>
        </>
      )}
    </section>
  );
}

function Bench(): JSX.Element {
  const state = runState.value;
  if (runFailure.value) {
    return (
      <>
        <p class="status failed">It cannot run: {runFailure.value}</p>
        <ScenarioHint />
      </>
    );
  }
  if (!state) return <p class="blank">The devices appear here once the program has compiled.</p>;
  return (
    <>
      <Status {...state} />
      <div class="bench" inert={!isRunFresh.value}>
        <Variables {...state} />
        <section class="devices" aria-label="Devices">
          <h2>Devices</h2>
          <div class="cards">
            {state.cards.map((card) => (
              <DeviceCard key={card.key} card={card} />
            ))}
          </div>
        </section>
        <Plots {...state} />
      </div>
    </>
  );
}

export function RunPanel(): JSX.Element {
  return (
    <>
      <Bench />
      {isPreparing.value && <ProgressBar activity="Preparing the run" onStop={giveUp} />}
    </>
  );
}
