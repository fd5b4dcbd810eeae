import type { JSX } from "preact";
import iconUrl from "../../icon.svg";
import { linkToWork } from "../../state/importing";
import { change, ownWorks, unsaved, work, workId } from "../../state/library";
import { MOST_TITLE_CHARACTERS } from "../../works/work";
import { CopyButton } from "../CopyButton";
import { HelpMenu } from "./HelpMenu";
import { OpenMenu } from "./OpenMenu";
import { OptionsMenu } from "./OptionsMenu";
import { PasteDialog } from "./PasteDialog";
import { ThemeButton } from "./ThemeButton";

export function Header(): JSX.Element {
  const state = unsaved.value.has(workId.value) ? "Not saved" : ownWorks.value.has(workId.value) ? "Saved" : "Sample";
  return (
    <header>
      <h1>
        <img src={iconUrl} alt="" />
        ic11 <span>playground</span>
      </h1>
      <OpenMenu />
      <div class="title">
        <input
          aria-label="Title"
          value={work.value.title}
          maxLength={MOST_TITLE_CHARACTERS}
          spellcheck={false}
          onInput={({ currentTarget }) => change({ title: currentTarget.value })}
        />
        <span class="tag">{state}</span>
      </div>
      <nav aria-label="Tools">
        <PasteDialog />
        <OptionsMenu />
        <CopyButton class="quiet" icon="link" caption="Copy link" label="Copy link" text={linkToWork} />
        <HelpMenu />
        <ThemeButton />
      </nav>
    </header>
  );
}
