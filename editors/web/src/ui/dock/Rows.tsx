import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Row } from "../../python/protocol";
import { assign } from "../../state/run";
import { opened, plotted, toggle } from "../../state/run-view";
import { Icon } from "../Icon";

/** It follows the run except while it is being typed in. Enter or leaving it sets the value, and Escape does not. */
export function Value({
  label,
  value,
  onSet,
}: {
  label: string;
  value: string;
  onSet: (text: string) => void;
}): JSX.Element {
  const held = useSignal<{ text: string; isTyped: boolean } | null>(null);
  const finish = (shouldSet: boolean): void => {
    if (shouldSet && held.value?.isTyped && held.value.text.trim()) onSet(held.value.text);
    held.value = null;
  };
  return (
    <input
      aria-label={label}
      title={value}
      spellcheck={false}
      value={held.value?.text ?? value}
      onFocus={({ currentTarget }) => {
        held.value = { text: value, isTyped: false };
        currentTarget.select();
      }}
      onInput={({ currentTarget }) => (held.value = { text: currentTarget.value, isTyped: true })}
      onKeyDown={({ key }) => {
        if (key === "Enter" || key === "Escape") finish(key === "Enter");
      }}
      onBlur={() => finish(true)}
    />
  );
}

/** `frame` is the depth of the call whose variables these are. */
export function Rows({ rows, frame }: { rows: Row[]; frame: number | null }): JSX.Element {
  return (
    <ul class="rows">
      {rows.map(({ path, name, value, type, expression, place, children }) => (
        <li key={path}>
          <div class="reading">
            {children ? (
              <button class="name" aria-expanded={opened.value.includes(path)} onClick={() => toggle(opened, path)}>
                {name} <Icon name="down" />
              </button>
            ) : (
              <span class="name" title={`${name} ${type}`}>
                {name} {frame === null && <small>{type}</small>}
              </span>
            )}
            {expression ? (
              <Value label={place ?? expression} value={value} onSet={(text) => assign(expression, text, frame)} />
            ) : (
              <span class="summary" title={value}>
                {value}
              </span>
            )}
            {place && (
              <button
                class="quiet"
                aria-label={`Plot ${place}`}
                title="Plot"
                aria-pressed={plotted.value.includes(place)}
                onClick={() => toggle(plotted, place)}
              >
                <Icon name="plot" />
              </button>
            )}
          </div>
          {children?.length ? <Rows rows={children} frame={frame} /> : null}
        </li>
      ))}
    </ul>
  );
}
