import type { ComponentChildren, JSX } from "preact";
import { Editor } from "../../editor/Editor";
import { linkedLines } from "../../editor/linking";
import type { Product, Size } from "../../python/protocol";
import { openScript } from "../../state/importing";
import { add, program, work } from "../../state/library";
import { dockTab } from "../../state/pointing";
import { compiling, conversion, method, problems, product, shownText } from "../../state/results";
import { facts } from "../../works/facts";
import { firstLineOf, workOf } from "../../works/work";
import { CopyButton } from "../CopyButton";
import { LineLink } from "../dock/Problems";
import { Icon, type IconName } from "../Icon";
import { ProgressBar } from "../ProgressBar";
import { Tabs } from "../Tabs";
import { Gauges } from "./Gauges";

const ACTIVITIES = { compile_program: "Compiling", shrink: "Shrinking", turn_into_c: "Turning it into C" };

function Message({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="message">
      <h3>
        <Icon name={icon} /> {title}
      </h3>
      {children}
    </div>
  );
}

/** Why there is no text to show. */
function Absence(): JSX.Element | null {
  const failure = compiling.outcome.value?.failure;
  const { isScript, size } = product.value ?? {};
  if (!product.value) {
    return compiling.isFresh.value ? (
      <Message icon={failure ? "error" : "stop"} title={failure ? "That did not work" : "Stopped"}>
        {failure && <p>{failure}</p>}
        <button onClick={() => compiling.retry()}>Try again</button>
      </Message>
    ) : null;
  }
  if (isScript) {
    return (
      <Message icon="warning" title="This is IC10, not C">
        <button onClick={() => void openScript(work.value.files[program.value] ?? "")}>Open it as a script</button>
      </Message>
    );
  }
  const errors = (size ? product.value.problems : problems.value).filter(({ severity }) => severity === "error");
  return (
    <Message
      icon="error"
      title={size ? "It does not fit on a chip" : errors.length > 1 ? `${errors.length} errors` : "1 error"}
    >
      <p>
        {errors[0]?.message} <LineLink place={errors[0]?.location ?? null} />
      </p>
      {dockTab.value !== "problems" && <button onClick={() => (dockTab.value = "problems")}>Show the problems</button>}
    </Message>
  );
}

const isCutByGame = ({ lines, bytes }: Size): boolean => lines > facts.game.lines || bytes > facts.game.bytes;

function Loaders({ loaders }: { loaders: NonNullable<Product["loaders"]> }): JSX.Element {
  return (
    <section class="loaders" aria-label="Loaders">
      <p class="hint">Run each loader on the chip once, in order, and then paste the program.</p>
      {loaders.map(({ text, size }, index) => (
        <div class="loader" key={index}>
          <details>
            <summary>
              Loader {index + 1} of {loaders.length}{" "}
              <span class="hint">
                {size.lines} lines, {size.bytes} bytes
              </span>
            </summary>
            <pre tabIndex={0} inert={!compiling.isFresh.value}>
              {text}
            </pre>
          </details>
          <CopyButton label={`Copy loader ${index + 1}`} text={() => text} disabled={!compiling.isFresh.value} />
        </div>
      ))}
    </section>
  );
}

export function OutputPane(): JSX.Element {
  const { text, size, sizeBefore, loaders } = product.value ?? {};
  const isBusy = !compiling.isFresh.value;
  const isC = method.value === "turn_into_c";
  const isUsable = text !== undefined && !isBusy;
  const sizes = text === undefined || isC ? [] : [size, ...(loaders ?? []).map((each) => each.size)];
  const file = isC ? "result.c" : "result.ic10";
  const openAsProgram = (): void => add(workOf(`${work.value.title} in C`, "main.c", text ?? "", work.value.choices));
  return (
    <section
      class={(product.value ?? shownText.value) ? "pane output" : "pane output empty"}
      aria-label="Result"
      aria-busy={isBusy}
    >
      <div class="bar">
        {method.value === "compile_program" ? (
          <h2>IC10</h2>
        ) : (
          <Tabs
            label="Conversion"
            tabs={[
              ["shrink", "Shrunk"],
              ["turn_into_c", "As C"],
            ]}
            selected={conversion.value}
            onSelect={(key) => (conversion.value = key)}
          />
        )}
        <span class="spacer" />
        {isC && (
          <button disabled={!isUsable} onClick={openAsProgram}>
            Edit this C
          </button>
        )}
        <CopyButton
          class="primary"
          label={isC ? "Copy the C" : "Copy the IC10"}
          text={() => text ?? ""}
          disabled={!isUsable}
        />
      </div>
      {sizes.some((each) => each && isCutByGame(each)) && (
        <p class="status failed" role="alert">
          The game takes {facts.game.lines} lines and {facts.game.bytes} bytes, and would cut this. A limit is raised
          under Options.
        </p>
      )}
      {loaders?.length ? <Loaders loaders={loaders} /> : null}
      <div class="content">
        {shownText.value !== undefined && (
          <Editor
            label={isC ? "C" : "IC10"}
            file={file}
            text={shownText.value.trimEnd()}
            firstLine={firstLineOf(file)}
            inert={!isUsable}
            extensions={() => linkedLines("output")}
          />
        )}
        {text === undefined && <Absence />}
        {isBusy && <ProgressBar activity={ACTIVITIES[method.value]} onStop={() => compiling.giveUp()} />}
      </div>
      {size && <Gauges size={size} before={sizeBefore} />}
    </section>
  );
}
