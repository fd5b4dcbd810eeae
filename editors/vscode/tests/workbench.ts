/** A real VS Code with the packaged extension: code-server, shown in Chromium. */

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Locator, type Page } from "playwright-core";

const PATIENCE_MS = 40_000;
const SCREENSHOTS = resolve("dist", "screenshots");

export class Workbench {
  private shots = 0;

  private constructor(
    readonly page: Page,
    private readonly address: string,
    readonly close: () => Promise<void>,
  ) {}

  /** It keeps its own files in `home`, and asks nothing of the network. */
  static async start(home: string, browserPath: string, settings: object): Promise<Workbench> {
    const quiet = {
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "chat.disableAIFeatures": true,
      "terminal.integrated.gpuAcceleration": "off",
      "files.autoSave": "off",
    };
    for (const [scope, values] of Object.entries({ User: quiet, Machine: settings })) {
      mkdirSync(join(home, scope), { recursive: true });
      writeFileSync(join(home, scope, "settings.json"), JSON.stringify(values));
    }
    const own = ["--user-data-dir", home, "--config", join(home, "config.yaml")];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" }; // The last keeps our PATH.
    execFileSync("code-server", [...own, "--install-extension", resolve("dist", "ic11.vsix")], { env });
    const browser = await chromium.launch({ executablePath: browserPath });
    const switches = ["telemetry", "update-check", "workspace-trust"].map((name) => `--disable-${name}`);
    const server = spawn("code-server", [...own, ...switches, "--auth=none", "--bind-addr=127.0.0.1:0"], {
      env,
      detached: true,
    });
    // Its launcher passes no signal on, so the whole group is ended.
    const close = () => browser.close().finally(() => server.pid && process.kill(-server.pid));
    for await (const line of createInterface(server.stdout)) {
      const address = /listening on (http\S+)/.exec(line)?.[1];
      if (!address) continue;
      server.stdout.resume();
      const viewport = { width: 1400, height: 850 };
      const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
      page.setDefaultTimeout(PATIENCE_MS);
      return new Workbench(page, address, close);
    }
    await close();
    throw new Error("code-server did not start");
  }

  async openFolder(folder: string): Promise<void> {
    await this.page.goto(`${this.address}?folder=${encodeURIComponent(folder)}`);
    await this.see(".explorer-folders-view .monaco-list-row");
  }

  async openFile(name: string): Promise<void> {
    await this.choose(name, name);
    await this.see(".tab.active", name);
  }

  run(command: string): Promise<void> {
    return this.choose(`>${command}`, command);
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.choose(`:${line}:${column}`, String(line));
    await this.see(".monaco-editor.focused");
  }

  /** A list that is open does not gain the commands of an extension that is still loading. */
  private async choose(typed: string, row: string, tries = 10): Promise<void> {
    await this.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    try {
      await this.find(".quick-input-list .monaco-list-row.focused", row).waitFor({ timeout: PATIENCE_MS / 10 });
    } catch (error) {
      if (!tries) throw error;
      await this.press("Escape");
      return this.choose(typed, row, tries - 1);
    }
    await this.press("Enter");
  }

  /** From the menu that is open. It ignores a click that comes too soon. */
  async pick(item: string): Promise<void> {
    await (await this.see(".monaco-menu .action-item", item)).click({ delay: 300 });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text: string): Promise<void> {
    return this.page.keyboard.type(text, { delay: 80 });
  }

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true });
  }

  async see(selector: string, text?: string | RegExp): Promise<Locator> {
    const found = this.find(selector, text).first();
    await found.waitFor();
    return found;
  }

  async shoot(name: string): Promise<void> {
    await this.page.waitForTimeout(500); // For the animations.
    await this.page.screenshot({ path: join(SCREENSHOTS, `${String(++this.shots).padStart(2, "0")}-${name}.png`) });
  }
}
