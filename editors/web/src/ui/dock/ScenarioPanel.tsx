import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Editor } from "../../editor/Editor";
import { showingPlaces } from "../../editor/linking";
import type { Verdict } from "../../python/protocol";
import { edit, visit, work } from "../../state/library";
import {
  addScenario,
  checked,
  checkScenario,
  isChecking,
  isVerdictFresh,
  removeScenario,
  stopCheck,
} from "../../state/scenario";
import { Icon, type IconName } from "../Icon";
import { ProgressBar } from "../ProgressBar";
import { Plot } from "./Plot";
import { LineLink } from "./Problems";

const ICONS = { met: "check", failed: "error", open: "open" } satisfies Record<string, IconName>;

function summaryOf({ expectations, faults, ticks }: Verdict): string {
  const met = expectations.filter(({ outcome }) => outcome === "met").length;
  const word = faults.length || met < expectations.length ? "Failed" : "Passed";
  return `${word}: ${met} of ${expectations.length} met in ${ticks} ${ticks === 1 ? "tick" : "ticks"}`;
}

function Findings({ expectations, faults, notices, plots }: Verdict): JSX.Element {
  const remarks = [
    ...faults.map((text) => ["error", text] as const),
    ...notices.map((text) => ["warning", text] as const),
  ];
  return (
    <div class={isVerdictFresh.value ? "outcome" : "outcome stale"}>
      <ul class="findings" aria-label="Expectations">
        {remarks.map(([severity, text]) => (
          <li key={text}>
            <Icon name={severity} label={severity} />
            <div class="lines">{text}</div>
          </li>
        ))}
        {expectations.map(({ place, when, what, outcome, account }, index) => (
          <li key={index}>
            <Icon name={ICONS[outcome]} label={outcome} />
            <div>
              <p>
                <code>{what}</code>
              </p>
              <p class="note">
                {when} <LineLink place={place} />
              </p>
              {account && <pre class="status failed">{account}</pre>}
            </div>
          </li>
        ))}
      </ul>
      <div class="plots">
        {plots.map((series) => (
          <Plot key={series.place} series={series} />
        ))}
      </div>
    </div>
  );
}

function Scenario({ file }: { file: string }): JSX.Element {
  const { verdict, failure } = checked.value ?? {};
  useEffect(() => {
    if (!isVerdictFresh.value && !isChecking.value) void checkScenario(file);
  }, []);
  const askToRemove = (): void => {
    if (confirm(`Remove ${file} from this program? This cannot be undone.`)) removeScenario();
  };
  return (
    <div class="scenario">
      <Editor
        label="Scenario"
        file={file}
        text={work.value.files[file] ?? ""}
        onEdit={edit}
        extensions={showingPlaces}
      />
      <section aria-label="Verdict" aria-busy={isChecking.value}>
        <div class="row head">
          <button disabled={isChecking.value} onClick={() => void checkScenario(file)}>
            <Icon name="check" /> Check
          </button>
          {isChecking.value ? (
            <ProgressBar activity="Building the base" onStop={stopCheck} />
          ) : (
            <h3 aria-live="polite">
              {isVerdictFresh.value ? verdict && summaryOf(verdict) : "Changed since the last check"}
            </h3>
          )}
          <button class="quiet" aria-label="Remove the scenario" title="Remove the scenario" onClick={askToRemove}>
            <Icon name="trash" />
          </button>
        </div>
        {failure && <p class="status failed">{failure}</p>}
        {verdict && <Findings {...verdict} />}
      </section>
    </div>
  );
}

export function ScenarioPanel(): JSX.Element {
  const file = work.value.scenario;
  if (file) return <Scenario key={visit.value} file={file} />;
  return (
    <div class="blank">
      <p>
        A scenario puts the chip in a base with rooms, pipes and power, and says what you expect. Each sample has one to
        copy from.
      </p>
      <button onClick={addScenario}>Add a scenario</button>
    </div>
  );
}
