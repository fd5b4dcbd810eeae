import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { recall, remember } from "../../works/storage";
import { Icon } from "../Icon";

const NEXT = { system: "dark", dark: "light", light: "system" } as const;
const stored = recall("theme");
const theme = signal<keyof typeof NEXT>(stored === "dark" || stored === "light" ? stored : "system");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function ThemeButton(): JSX.Element {
  const label = `Theme: ${theme.value}`;
  return (
    <button
      class="quiet"
      aria-label={label}
      title={label}
      onClick={() => remember("theme", (theme.value = NEXT[theme.value]))}
    >
      <Icon name={theme.value} />
    </button>
  );
}
