import type { JSX } from "preact";
import type { Line, Problem } from "../../python/protocol";
import { edit, work } from "../../state/library";
import { goTo } from "../../state/pointing";
import { freshProblems, problems } from "../../state/results";
import { firstLineOf } from "../../works/work";
import { Icon } from "../Icon";

export function LineLink({ place }: { place: Line | null }): JSX.Element | null {
  if (!place) return null;
  const line = place.line - 1 + firstLineOf(place.file);
  const text = place.file === work.value.scenario ? `line ${line}` : `${place.file}:${line}`;
  return place.file in work.value.files ? (
    <button class="place" onClick={() => goTo(place)}>
      {text}
    </button>
  ) : (
    <span class="place">{text}</span>
  );
}

function FixButton({ problem: { fix, location } }: { problem: Problem }): JSX.Element | null {
  const text = location && work.value.files[location.file];
  if (!fix || !text) return null;
  const apply = (): void => {
    edit(location.file, text.slice(0, fix.from) + fix.text + text.slice(fix.to));
    // This button is about to go, and the focus would go with it.
    goTo({ ...location, from: fix.from, to: fix.from + fix.text.length });
  };
  return (
    <button class="small" disabled={!freshProblems.value} onClick={apply}>
      {fix.title}
    </button>
  );
}

export function Problems(): JSX.Element {
  if (!problems.value.length)
    return <p class="blank">{freshProblems.value ? "No errors and no warnings." : "Checking…"}</p>;
  return (
    <ul class="findings" aria-label="Problems">
      {problems.value.map((problem, index) => (
        <li key={index}>
          <Icon name={problem.severity} label={problem.severity} />
          <div>
            <p>
              {problem.message} {problem.name && <code class="hint">-W{problem.name}</code>}{" "}
              <LineLink place={problem.location} /> <FixButton problem={problem} />
            </p>
            {problem.notes.map(({ message, location }, index) => (
              <p key={index} class="note">
                {message} <LineLink place={location} />
              </p>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
