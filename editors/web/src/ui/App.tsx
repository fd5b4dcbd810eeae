import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { openFile } from "../state/importing";
import { notice } from "../state/notice";
import { Dock } from "./dock/Dock";
import { Header } from "./header/Header";
import { Icon } from "./Icon";
import { OutputPane } from "./panes/OutputPane";
import { SourcePane } from "./panes/SourcePane";
import { Splitter } from "./Splitter";

const sourceWidth = signal(58);
const panesHeight = signal(56);

function Notice(): JSX.Element {
  const shown = notice.value;
  return (
    <div role="alert">
      {shown && (
        <div class={shown.isError ? "notice failed" : "notice"}>
          <Icon name={shown.isError ? "error" : "check"} />
          <p>{shown.text}</p>
          <button class="quiet" aria-label="Dismiss" onClick={() => (notice.value = null)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

export function App(): JSX.Element {
  const isDragging = useSignal(false);
  const drag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDragging.value = event.type === "dragover";
    const [file] = event.dataTransfer.files;
    if (file && event.type === "drop") void openFile(file);
  };
  return (
    <div class="app" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <Header />
      <Notice />
      <main style={{ "--source-width": `${sourceWidth.value}%`, "--panes-height": `${panesHeight.value}%` }}>
        <div class="panes">
          <SourcePane />
          <Splitter label="Width of the source" orientation="vertical" percent={sourceWidth} />
          <OutputPane />
        </div>
        <Splitter label="Height of the editors" orientation="horizontal" percent={panesHeight} />
        <Dock />
      </main>
      {isDragging.value && <div class="drop-zone">Drop an instruction.xml, a script or a C file to open it</div>}
    </div>
  );
}
