/**
 * Uses the packaged extension as a player would, and leaves screenshots in dist/screenshots.
 *
 *     npm run package && npm run tour -- /usr/bin/chromium
 *
 * `code-server` and `ic11` must be on the PATH.
 */

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Workbench } from "./workbench";

const [SUGGESTION, STATUS, TOAST] = [".suggest-widget .monaco-list-row", ".statusbar-item", ".notification-toast"];
const root = mkdtempSync(join(tmpdir(), "ic11-"));

function write(path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

async function foreignC(code: Workbench): Promise<void> {
  write("other/hello.c", '#include <unistd.h>\nint main(void) { return write(1, "hi", 2); }\n');
  await code.openFolder(join(root, "other"));
  await code.openFile("hello.c");
  await code.page.waitForTimeout(5000); // Nothing should happen.
  assert.equal(await code.find(".squiggly-error").count(), 0);
  assert.equal(await code.find(STATUS, /lines|ic11|compile/i).count(), 0);
  await code.press("F5");
  await code.see(".quick-input-list", "Install an extension for C");
  assert.equal(await code.find(".quick-input-list", "ic11").count(), 0);
  await code.shoot("foreign-c");
  await code.press("Escape");
}

async function startProject(code: Workbench): Promise<void> {
  write(
    "heating/old.ic10",
    'alias sensor d0\ndefine LAMP HASH("StructureWallLight")\nstart:\nl r0 sensor Presure # kPa\nsb LAMP On r0\nyield\nj start\n',
  );
  await code.openFolder(join(root, "heating"));
  await code.run("ic11: Start a Project");
  await (await code.see(".explorer-folders-view .monaco-list-row", "main.c")).dblclick();
  await code.see(STATUS, "8/128 lines");
  await code.see(".view-line", /in.all/);
  await code.shoot("new-project");
  await code.run("View: Toggle Panel Visibility");
}

async function edit(code: Workbench): Promise<void> {
  await code.goTo(12);
  await code.press("End");
  await code.type("\ndb.Setting = sensor.");
  await code.see(SUGGESTION, "Pressure");
  await code.shoot("properties");
  await code.type("Presure;");
  await code.see(STATUS, "Does not compile");
  await code.press("ArrowLeft", "ArrowLeft", "Control+.");
  await code.see(".action-widget", "Change 'Presure' to 'Pressure'");
  await code.shoot("quick-fix");
  await code.press("Enter");
  await code.see(STATUS, "10/128 lines");

  await code.press("End");
  await code.type('\nall("wall li');
  await code.see(`${SUGGESTION}.focused`, "Wall Light");
  await code.shoot("prefabs");
  await code.press("Enter", "End");
  await code.type(".On = true;");
  await code.see(".view-line", 'all("StructureWallLight").On');
  await code.see(STATUS, "11/128 lines");

  await code.goTo(3, 35);
  await code.run("Show or Focus Hover");
  await code.see(".monaco-hover", "Hash");
  await code.shoot("hover");
  await code.press("Escape");
}

async function handOver(code: Workbench): Promise<void> {
  await code.run("ic11: Show the IC10 Beside the C");
  await code.see(".view-line", /alias.sensor.d0/);
  await code.goTo(14);
  await code.shoot("beside");
  await code.run("ic11: Copy the IC10");
  await code.see(TOAST, "on the clipboard");
  assert.match(await code.page.evaluate(() => navigator.clipboard.readText()), /^s db Setting/m);
  await code.run("ic11: Send to the Game's Library");
  await code.see(".quick-input-message", "Its title");
  await code.press("Enter");
  await code.see(TOAST, "In the game's library");
  assert.match(readFileSync(join(root, "game/scripts/heating - main/instruction.xml"), "utf-8"), /s db Setting/);
  await code.run("ic11: Test");
  await code.see(".xterm-rows", "1 scenario: 1 passed");
  await code.shoot("commands");
  await code.run("Notifications: Clear All Notifications");
  await code.run("View: Close Editors in Other Groups");
  await code.run("View: Toggle Panel Visibility");
}

async function debug(code: Workbench): Promise<void> {
  const [frame, variable] = [".debug-call-stack .stack-frame", ".debug-variables .monaco-list-row"];
  await code.openFile("main.c");
  await code.goTo(12);
  await code.press("F9", "F5");
  await code.see(frame, "12:1");
  await code.see(variable, /temperature.*0/);
  await code.shoot("breakpoint");
  await (await code.see('.debug-toolbar [aria-label^="Step Back"]')).click();
  await code.see(frame, "11:1");
  await code.shoot("step-back");
  await code.run("Remove All Breakpoints");
  for (let tick = 1; tick <= 8; tick++) {
    await (await code.see('.debug-toolbar [aria-label^="Next Tick"]')).click();
    await code.see(".pane-header", `Paused after tick ${tick}`);
  }
  await (await code.see(frame)).click({ button: "right" });
  await code.pick("Open Disassembly View");
  await code.see(".disassembly-view .monaco-list-row", "yield");
  await code.shoot("disassembly");
  await code.press("Shift+F5");
  await code.find(".debug-toolbar").waitFor({ state: "hidden" });
}

async function debugScenario(code: Workbench): Promise<void> {
  const variable = ".debug-variables .monaco-list-row";
  await code.openFile("main.toml");
  await code.press("F5");
  await code.see(".debug-call-stack .stack-frame", "main.c");
  await (await code.see(variable, "Devices")).click();
  await (await code.see(variable, /^heater/)).click();
  await (await code.see(variable, /^On/)).click({ button: "right" });
  await code.pick("Break on Value Change");
  await code.see(".debug-breakpoints", "heater.On");
  await code.press("F5");
  await code.see(".debug-call-stack .stack-frame", "11:1");
  await code.shoot("watchpoint");
  await code.press("Shift+F5");
  await code.find(".debug-toolbar").waitFor({ state: "hidden" });
  await code.run("View: Show Explorer");
}

async function script(code: Workbench): Promise<void> {
  await code.openFile("old.ic10");
  await code.see(STATUS, "7/128 lines");
  await code.see(".squiggly-error");
  await code.shoot("ic10");
  await code.run("Remove All Breakpoints");
  await code.goTo(5);
  await code.press("F9", "F5");
  await code.see(".exception-widget", "Presure");
  await code.shoot("fault");
  await code.press("Shift+F5");
  await code.find(".debug-toolbar").waitFor({ state: "hidden" });
}

/** Two projects and a stranger's C in one window, under a name that is also a pattern. */
async function severalProjects(code: Workbench): Promise<void> {
  const project = (file: string, more = "") => `format = 1\n[chips.main]\nsources = ["${file}"]\n${more}`;
  const table = Array.from({ length: 150 }, (_, n) => ((n * n * 7919) % 1009) / 7).join(", ");
  write("all/Mars [2]/ic11.toml", project("table.c", "loader = true"));
  write("all/Mars [2]/table.c", `const num t[] = {${table}};\nvoid main(void) { d0.Setting = t[(int)d1.Setting]; }\n`);
  write("all/moon/ic11.toml", project("tight.c", "max-lines = 1"));
  write("all/moon/tight.c", "void main(void) {\n    d0.On = d1.On;\n}\n");
  write("all/moon/wrong.c", "void main(void) {\n    d0.Onn = 1;\n}\n");
  write("all/tool.c", "#include <unistd.h>\n");
  await code.openFolder(join(root, "all"));
  await code.openFile("table.c");
  await code.see(STATUS, /\d loaders/);
  await code.run("ic11: Copy the IC10");
  await code.see(".quick-input-list", "Loader 1");
  await code.shoot("loaders");
  await code.press("Enter");
  await code.see(TOAST, "Loader 1 is on the clipboard");
  await code.openFile("tight.c");
  await code.see(STATUS, "2/1 lines");
  await code.run("ic11: Copy the IC10");
  await code.see(TOAST, "does not fit a chip");
  await code.shoot("too-long");
  await code.openFile("tool.c");
  await code.find(STATUS, "lines").waitFor({ state: "hidden" });
  assert.equal(await code.find(".squiggly-error").count(), 0);
  await code.openFile("wrong.c");
  await code.see(STATUS, "Does not compile");
  await code.press("F5");
  await code.see(".monaco-dialog-box", "unknown property 'Onn'");
  await code.shoot("refused");
  await code.press("Escape");
}

async function missing(code: Workbench): Promise<void> {
  write("lost/.vscode/settings.json", JSON.stringify({ "ic11.command": [join(root, "nothing")] }));
  write("lost/a.ic10", "yield\n");
  await code.openFolder(join(root, "lost"));
  await code.openFile("a.ic10");
  await code.see(TOAST, "pip install");
  await code.see(STATUS, "ic11 is not running");
  await code.shoot("missing");
  write("lost/.vscode/settings.json", "{}");
  await code.see(STATUS, "1/128 lines");
}

async function tour(browser: string | undefined): Promise<void> {
  assert(browser && existsSync(browser), "give the path of Chromium");
  mkdirSync(join(root, "game"));
  const settings = { "ic11.gameFolder": join(root, "game") };
  const code = await Workbench.start(join(root, "home"), browser, settings);
  try {
    for (const step of [
      foreignC,
      startProject,
      edit,
      handOver,
      debug,
      debugScenario,
      script,
      severalProjects,
      missing,
    ]) {
      await step(code);
      console.log(`ok ${step.name}`);
    }
  } catch (error) {
    await code.shoot("failure");
    throw error;
  } finally {
    await code.close();
  }
}

void tour(process.argv[2]).finally(() => rmSync(root, { recursive: true, maxRetries: 5 }));
