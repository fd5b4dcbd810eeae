import type { JSX } from "preact";
import { dockTab } from "../../state/pointing";
import { problems } from "../../state/results";
import { Tabs } from "../Tabs";
import { Problems } from "./Problems";
import { RunControls } from "./RunControls";
import { RunPanel } from "./RunPanel";
import { ScenarioPanel } from "./ScenarioPanel";

const PANELS = { run: RunPanel, scenario: ScenarioPanel, problems: Problems };

export function Dock(): JSX.Element {
  const count = problems.value.length;
  const level = problems.value.some(({ severity }) => severity === "error") ? "over" : "near";
  const Panel = PANELS[dockTab.value];
  return (
    <section class="pane dock" aria-label="Tools">
      <div class="bar">
        <Tabs
          label="Tools"
          tabs={[
            ["run", "Devices"],
            ["scenario", "Scenario"],
            ["problems", <>Problems {count > 0 && <span class={`count ${level}`}>{count}</span>}</>],
          ]}
          selected={dockTab.value}
          onSelect={(key) => (dockTab.value = key)}
        />
        <RunControls />
      </div>
      <div class="content" role="tabpanel" aria-label={dockTab.value}>
        <Panel />
      </div>
    </section>
  );
}
