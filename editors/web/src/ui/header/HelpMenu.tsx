import type { JSX } from "preact";
import { facts } from "../../works/facts";
import { Icon } from "../Icon";

const PAGES = {
  "Using this page": "manual/playground.html#using-it",
  Tutorial: "manual/tutorial.html",
  "The language": "manual/language.html",
  Scenarios: "manual/scenarios.html",
  Licences: "licenses.txt",
};

export function HelpMenu(): JSX.Element {
  return (
    <>
      <button class="quiet" aria-label="Help" popovertarget="help-menu">
        <Icon name="help" />
        <span class="caption">Help</span>
      </button>
      <div id="help-menu" class="menu" popover="auto">
        {Object.entries(PAGES).map(([title, address]) => (
          <a key={title} href={address} target="_blank">
            {title}
          </a>
        ))}
        <p class="hint">ic11 {facts.version}</p>
      </div>
    </>
  );
}
