import type { ComponentChildren, JSX } from "preact";
import { ownWorks, saveAgain, unsaved } from "../state/library";
import { notice } from "../state/notice";
import { takeUpdate } from "../state/updates";
import { Icon } from "./Icon";

function Banner(props: { text: string; isError: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <div class={props.isError ? "notice failed" : "notice"}>
      <Icon name={props.isError ? "error" : "check"} />
      <p>{props.text}</p>
      {props.children}
    </div>
  );
}

export function Banners(): JSX.Element {
  const titles = [...unsaved.value].map((id) => `“${ownWorks.value.get(id)?.title ?? ""}”`).join(" and ");
  const causes = "the browser's storage is full or switched off, or another tab has deleted it";
  return (
    <div role="alert">
      {titles && (
        <Banner isError text={`${titles} will not survive a reload: ${causes}. Keep a link, or download it.`}>
          <button class="small" onClick={saveAgain}>
            Save again
          </button>
        </Banner>
      )}
      {takeUpdate.value && (
        <Banner isError={false} text="A new version of ic11 is ready. Taking it reloads each tab of the playground.">
          <button class="small" onClick={takeUpdate.value}>
            Reload
          </button>
        </Banner>
      )}
      {notice.value && (
        <Banner {...notice.value}>
          <button class="quiet" aria-label="Dismiss" onClick={() => (notice.value = null)}>
            <Icon name="close" />
          </button>
        </Banner>
      )}
    </div>
  );
}
