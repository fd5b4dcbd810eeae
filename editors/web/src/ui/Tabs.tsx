import type { ComponentChildren, JSX } from "preact";

interface Props<Key> {
  label: string;
  tabs: [Key, ComponentChildren][];
  selected: Key;
  onSelect: (key: Key) => void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<Key extends string>({ label, tabs, selected, onSelect }: Props<Key>): JSX.Element {
  const move = ({ key, currentTarget }: KeyboardEvent, index: number): void => {
    const next = (index + (STEPS[key] ?? 0) + tabs.length) % tabs.length;
    const button = (currentTarget as Element).parentElement?.children[next] as HTMLElement;
    if (next === index) return;
    button.focus();
    button.click();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(([key, title], index) => (
        <button
          key={key}
          role="tab"
          aria-selected={key === selected}
          tabIndex={key === selected ? 0 : -1}
          onClick={() => onSelect(key)}
          onKeyDown={(event) => move(event, index)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
