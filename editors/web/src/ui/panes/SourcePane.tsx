import type { Extension } from "@codemirror/state";
import type { JSX } from "preact";
import { assistance } from "../../editor/assistance";
import { debugging } from "../../editor/breakpoints";
import { Editor } from "../../editor/Editor";
import { linkedLines, showingPlaces } from "../../editor/linking";
import { editing } from "../../python/client";
import { download } from "../../state/importing";
import { edit, showFile, shownFile, visit, work } from "../../state/library";
import { firstLineOf, isScript } from "../../works/work";
import { Icon } from "../Icon";
import { Tabs } from "../Tabs";

const extensionsOf = (file: string): Extension => [
  showingPlaces(file),
  file.endsWith(".toml") ? [] : [assistance(file), linkedLines("source"), debugging(file)],
];

export function SourcePane(): JSX.Element {
  const { files, scenario } = work.value;
  const file = shownFile.value;
  const names = Object.keys(files).filter((name) => name !== scenario);
  return (
    <section class="pane source" aria-label="Source">
      <div class="bar">
        <h2>{isScript(file) ? "IC10" : "C"}</h2>
        <Tabs label="Files" tabs={names.map((name) => [name, name])} selected={file} onSelect={showFile} />
        {!editing.isReady.value && <span class="hint end">Completion starts when Python has loaded</span>}
        <button class="quiet download" aria-label={`Download ${file}`} title="Download (Ctrl+S)" onClick={download}>
          <Icon name="download" />
        </button>
      </div>
      <Editor
        key={visit.value}
        label="Program"
        file={file}
        text={files[file] ?? ""}
        firstLine={firstLineOf(file)}
        onEdit={edit}
        extensions={extensionsOf}
      />
    </section>
  );
}
