import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { openDropped } from "../state/importing";
import { Banners } from "./Banners";
import { Dock } from "./dock/Dock";
import { Header } from "./header/Header";
import { OutputPane } from "./panes/OutputPane";
import { SourcePane } from "./panes/SourcePane";
import { Splitter } from "./Splitter";

const sourceWidth = signal(58);
const panesHeight = signal(56);

export function App(): JSX.Element {
  const isDragging = useSignal(false);
  const drag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDragging.value = event.type === "dragover";
    if (event.type === "drop") openDropped([...event.dataTransfer.files]);
  };
  return (
    <div class="app" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <Header />
      <Banners />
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
