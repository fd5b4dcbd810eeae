import type { JSX } from "preact";
import { startProgram } from "../../state/importing";
import { open, ownWorks, remove, unreadable, workId } from "../../state/library";
import { samples } from "../../works/samples";
import { Icon } from "../Icon";

const CLOSING = { popovertarget: "open-menu", popovertargetaction: "hide" } as const;

function Entry({ id, title, summary }: { id: string; title: string; summary?: string }): JSX.Element {
  return (
    <button class="entry" {...CLOSING} aria-current={id === workId.value} onClick={() => open(id)}>
      <strong>{title || "Untitled"}</strong>
      {summary && <span>{summary}</span>}
    </button>
  );
}

export function OpenMenu(): JSX.Element {
  const askToRemove = (id: string, title: string): void => {
    if (confirm(`Delete "${title}"? This cannot be undone.`)) remove(id);
  };
  return (
    <>
      <button popovertarget="open-menu">
        Open <Icon name="down" />
      </button>
      <div id="open-menu" class="menu" popover="auto">
        <section aria-label="Your programs">
          <h2>Your programs</h2>
          <ul>
            {[...ownWorks.value].map(([id, { title }]) => (
              <li key={id}>
                <Entry id={id} title={title} />
                <button class="quiet" aria-label={`Delete ${title}`} onClick={() => askToRemove(id, title)}>
                  <Icon name="trash" />
                </button>
              </li>
            ))}
          </ul>
          {!ownWorks.value.size && <p class="hint">Edit a sample, and your copy is kept here, in this browser.</p>}
          {unreadable.value > 0 && (
            <p class="status failed">
              This version cannot read {unreadable.value} of your programs. What is stored stays as it is.
            </p>
          )}
          <button {...CLOSING} onClick={startProgram}>
            New program
          </button>
        </section>
        <section aria-label="Samples">
          <h2>Samples</h2>
          <ul class="samples">
            {samples.map(({ id, work, summary }) => (
              <li key={id}>
                <Entry id={id} title={work.title} summary={summary} />
              </li>
            ))}
          </ul>
        </section>
      </div>
    </>
  );
}
