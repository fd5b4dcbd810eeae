import type { JSX } from "preact";
import { change, work } from "../../state/library";
import { facts } from "../../works/facts";
import { HIGHEST_LIMIT, type Choices } from "../../works/work";
import { Icon } from "../Icon";

type KeyOf<Value> = { [Key in keyof Choices]-?: Required<Choices>[Key] extends Value ? Key : never }[keyof Choices];

/** Undefined leaves it to ic11, or to the project file. */
function choose(key: keyof Choices, value: unknown): void {
  const entries = Object.entries<unknown>({ ...work.value.choices, [key]: value }).filter(
    ([, each]) => each !== undefined,
  );
  change({ choices: Object.fromEntries(entries) });
}

function Caption({ title, flag }: { title: string; flag: string }): JSX.Element {
  return (
    <span>
      {title} <code>{flag}</code>
    </span>
  );
}

function Flag(props: { name: KeyOf<boolean>; sets: boolean; title: string; flag: string }): JSX.Element {
  const { name, sets } = props;
  return (
    <label>
      <Caption {...props} />
      <input
        type="checkbox"
        checked={work.value.choices[name] === sets}
        onChange={({ currentTarget }) => choose(name, currentTarget.checked ? sets : undefined)}
      />
    </label>
  );
}

function Pick(props: { name: KeyOf<string>; values: string[][]; title: string; flag: string }): JSX.Element {
  return (
    <label>
      <Caption {...props} />
      <select
        value={work.value.choices[props.name] ?? ""}
        onChange={({ currentTarget }) => choose(props.name, currentTarget.value || undefined)}
      >
        {props.values.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

function Limit(props: { name: KeyOf<number>; usual: number; title: string; flag: string }): JSX.Element {
  return (
    <label>
      <Caption {...props} />
      <input
        type="number"
        min={1}
        max={HIGHEST_LIMIT}
        placeholder={String(props.usual)}
        value={work.value.choices[props.name] ?? ""}
        onChange={({ currentTarget: input }) => {
          if (input.reportValidity()) choose(props.name, input.valueAsNumber || undefined);
        }}
      />
    </label>
  );
}

const LEVELS = [
  ["", "Usual (-O2)"],
  ["z", "Shortest (-Oz)"],
  ["0", "None (-O0)"],
];
const HOSTS = [
  ["", "Automatic"],
  ["housing", "A housing"],
  ["device", "A machine"],
];

export function OptionsMenu(): JSX.Element {
  const count = Object.keys(work.value.choices).length;
  return (
    <>
      <button class="quiet" aria-label="Options" popovertarget="options-menu">
        <Icon name="options" />
        <span class="caption">Options</span>
        {count > 0 && <span class="count">{count}</span>}
      </button>
      <div id="options-menu" class="menu" popover="auto">
        <h2>Making it fit</h2>
        <Pick name="level" values={LEVELS} title="Optimisation" flag="-O" />
        <Flag name="loader" sets title="Move tables into loaders" flag="--loader" />
        <Flag name="fast_math" sets title="Assume no NaN or infinity" flag="--fast-math" />
        <h2>The text</h2>
        <Flag name="emit_labels" sets title="Keep labels" flag="--emit-labels" />
        <Flag name="compute_hashes" sets={false} title={'Keep HASH("…")'} flag="--no-compute-hashes" />
        <Flag name="device_aliases" sets={false} title="Leave the pins unnamed" flag="--no-device-aliases" />
        <h2>The chip</h2>
        <Pick name="host" values={HOSTS} title="It sits in" flag="--host" />
        <Limit name="max_lines" usual={facts.game.lines} title="Most lines" flag="--max-lines" />
        <Limit name="max_bytes" usual={facts.game.bytes} title="Most bytes" flag="--max-bytes" />
      </div>
    </>
  );
}
