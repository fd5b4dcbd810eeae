import { expect, type Locator, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";

export const sampleText = (name: string): string =>
  readFileSync(join(import.meta.dirname, "../../../samples", name), "utf8");

export const fragmentOf = (work: unknown): string => `#work=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

/** The page, in the terms of its user. */
export class Playground {
  readonly source: Locator;
  readonly output: Locator;
  readonly result: Locator;
  readonly notice: Locator;
  readonly title: Locator;

  constructor(readonly page: Page) {
    this.source = page.getByRole("textbox", { name: "Program" });
    this.result = page.getByRole("region", { name: "Result" });
    this.output = this.result.getByRole("textbox");
    this.notice = page.locator(".notice");
    this.title = page.getByRole("textbox", { name: "Title" });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name: string): Locator {
    return this.page.getByRole("tab", { name });
  }

  gauge(unit: "lines" | "bytes"): Locator {
    return this.page.getByRole("meter", { name: unit });
  }

  /** The field of a reading or a variable. */
  value(place: string): Locator {
    return this.page.getByRole("textbox", { name: place, exact: true });
  }

  async set(place: string, text: string): Promise<void> {
    await this.value(place).fill(text);
    await this.value(place).press("Enter");
  }

  async settled(): Promise<void> {
    await expect(this.result).toHaveAttribute("aria-busy", "false");
  }

  async helpIsReady(): Promise<void> {
    await expect(this.page.getByText("Completion starts when")).toHaveCount(0);
  }

  async open(title: string, list: "Samples" | "Your programs" = "Samples"): Promise<void> {
    await this.button("Open").click();
    await this.page.getByRole("region", { name: list }).getByText(title, { exact: true }).click();
  }

  async replace(text: string, editor = this.source): Promise<void> {
    await editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Starts a program with this text, and waits for its compile. */
  async write(text: string): Promise<void> {
    await this.button("Open").click();
    await this.button("New program").click();
    await this.replace(text);
    await this.settled();
  }

  async problems(): Promise<Locator> {
    await this.tab("Problems").click();
    return this.page.getByRole("list", { name: "Problems" }).getByRole("listitem");
  }

  async setOption(label: string, value: true | string): Promise<void> {
    await this.button("Options").click();
    const control = this.page.locator("#options-menu").getByLabel(label);
    await (value === true ? control.check() : control.selectOption(value));
    await this.page.keyboard.press("Escape");
  }

  /** What a button puts on the clipboard. */
  async copied(name: string): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button(name).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return (await read()).replaceAll("\r", "");
  }

  /** Whether it takes the focus, without which Ctrl+A and Ctrl+C do not reach it. */
  canFocus(part: Locator): Promise<boolean> {
    return part.evaluate((element) => {
      element.focus();
      return element === document.activeElement;
    });
  }

  asksBeforeLeaving(): Promise<boolean> {
    return this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  async follow(fragment: string): Promise<void> {
    await this.page.evaluate((hash) => (location.hash = hash), fragment);
  }

  async drop(name: string, bytes: Buffer, copies = 1): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        for (let copy = 0; copy < file.copies; copy++)
          transfer.items.add(new File([Uint8Array.from(file.bytes, (letter) => letter.charCodeAt(0))], file.name));
        return transfer;
      },
      { name, copies, bytes: bytes.toString("latin1") },
    );
    await this.source.dispatchEvent("drop", { dataTransfer });
  }
}
