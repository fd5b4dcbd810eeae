import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { openFile, openScript } from "../../state/importing";
import { Icon } from "../Icon";

export function PasteDialog(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const text = useSignal("");
  const close = (): void => dialog.current?.close();
  const submit = async (): Promise<void> => {
    if (await openScript(text.value)) text.value = "";
  };
  const pick = (input: HTMLInputElement): void => {
    for (const file of input.files ?? []) void openFile(file);
    input.value = "";
    close();
  };
  return (
    <>
      <button class="quiet" aria-label="Paste IC10" onClick={() => dialog.current?.showModal()}>
        <Icon name="paste" />
        <span class="caption">Paste IC10</span>
      </button>
      <dialog ref={dialog} aria-labelledby="paste-heading">
        <form method="dialog" onSubmit={() => void submit()}>
          <h2 id="paste-heading">Check a script, shrink it or turn it into C</h2>
          <p class="hint">
            Paste IC10 from the game. You can also drop an <code>instruction.xml</code> from its script library anywhere
            on this page.
          </p>
          <textarea
            aria-label="IC10 to open"
            rows={12}
            spellcheck={false}
            value={text}
            onInput={({ currentTarget }) => (text.value = currentTarget.value)}
          />
          <input ref={picker} type="file" hidden onChange={({ currentTarget }) => pick(currentTarget)} />
          <div class="row">
            <button type="button" onClick={() => picker.current?.click()}>
              Choose a file…
            </button>
            <span class="spacer" />
            <button type="button" class="quiet" onClick={close}>
              Cancel
            </button>
            <button class="primary" disabled={!text.value.trim()}>
              Open script
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}
