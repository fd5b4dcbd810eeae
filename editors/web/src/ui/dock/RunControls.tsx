import type { JSX } from "preact";
import { change, work } from "../../state/library";
import * as run from "../../state/run";
import { Icon } from "../Icon";

const SPEEDS = { "Game speed": 2, "10× speed": 20, "100× speed": 200, "Full speed": Infinity };

/** In a narrow window the readings lie below the controls, out of sight. */
function showReadings({ target }: MouseEvent): void {
  (target as Element).closest("button")?.closest(".dock")?.scrollIntoView({ block: "nearest" });
}

export function RunControls(): JSX.Element {
  const state = run.isRunFresh.value || run.hasErrors.value ? run.runState.value : undefined;
  const isRunning = run.isRunning.value;
  const isStuck = run.hasErrors.value || state?.isOver;
  return (
    <div class="controls" role="group" aria-label="Run" onClickCapture={showReadings}>
      <button class="play" disabled={isStuck && !isRunning} onClick={isRunning ? run.pause : run.play}>
        <Icon name={isRunning ? "pause" : "run"} /> {isRunning ? "Pause" : "Run"}
      </button>
      <button class="quiet" title="Run to the end of the tick" disabled={isStuck} onClick={run.stepTick}>
        <Icon name="step" /> Step tick
      </button>
      <button class="quiet" title="Run to the next line (F10)" disabled={isStuck} onClick={run.stepLine}>
        <Icon name="line" /> Step line
      </button>
      <button class="quiet" onClick={run.reset}>
        <Icon name="reset" /> Reset
      </button>
      <span class="clock" role="timer">
        Tick <b>{state?.tick ?? 0}</b>
      </span>
      <select
        aria-label="Speed"
        value={run.ticksPerSecond.value}
        onChange={({ currentTarget }) => (run.ticksPerSecond.value = Number(currentTarget.value))}
      >
        {Object.entries(SPEEDS).map(([title, speed]) => (
          <option key={title} value={speed}>
            {title}
          </option>
        ))}
      </select>
      {work.value.scenario && (
        <select
          aria-label="Surroundings"
          value={run.usesScenario.value ? "scenario" : "bare"}
          onChange={({ currentTarget }) => change({ isBare: currentTarget.value === "bare" })}
        >
          <option value="scenario">In the scenario</option>
          <option value="bare">Bare devices</option>
        </select>
      )}
    </div>
  );
}
