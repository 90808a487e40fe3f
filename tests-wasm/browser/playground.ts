// The page, as a user works it.

import assert from "node:assert/strict";
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";

export class Playground {
  readonly page: Page;
  readonly editor: Locator;
  readonly panel: Locator;
  readonly verdictBar: Locator;

  constructor(page: Page) {
    this.page = page;
    this.editor = page.locator(".cm-content");
    this.panel = page.locator(".panel");
    this.verdictBar = page.getByRole("region", { name: "Verdict" });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async click(name: string | RegExp): Promise<void> {
    await this.button(name).first().click();
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  async fill(label: string | RegExp, text: string): Promise<void> {
    await this.page.getByLabel(label, { exact: true }).fill(text);
  }

  async openDrawer(name: string): Promise<void> {
    const summary = this.page.locator(".drawer > summary", { hasText: name });
    if ((await summary.locator("..").getAttribute("open")) === null) await summary.click();
  }

  /** Waits until the output pane shows this text. */
  async sees(text: string | RegExp): Promise<void> {
    await this.panel.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** The verdict on the draft, once the engine has caught up. */
  async verdict(): Promise<string> {
    return this.page.locator('.verdict[aria-busy="false"] strong').innerText();
  }

  /** The line under the verdict. */
  async reason(): Promise<string> {
    return this.page.locator('.verdict[aria-busy="false"] small').innerText();
  }

  /** The headline of the publish that is shown, once it has been played. */
  async result(): Promise<string> {
    return this.page.locator(".headline:not(.forecast) h2").innerText();
  }

  async publish(): Promise<string> {
    await this.click("Publish");
    return this.result();
  }

  async serverMessage(): Promise<string> {
    return this.panel.locator(".terminal samp").innerText();
  }

  async openExample(title: string): Promise<void> {
    await this.click("Examples");
    await this.page.getByRole("dialog").getByRole("button", { name: new RegExp(`^${title}`) }).click();
  }

  /** The whole text of the file that is shown. CodeMirror draws only some lines, but copies them all. */
  async source(): Promise<string> {
    await this.editor.press("ControlOrMeta+a");
    return this.editor.evaluate((editor) => {
      const clipboardData = new DataTransfer();
      editor.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true }));
      return clipboardData.getData("text/plain");
    });
  }

  async paste(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async edit(old: string, replacement: string): Promise<void> {
    const source = await this.source();
    assert.ok(source.includes(old), `the source has no ${old}`);
    await this.paste(source.replace(old, replacement));
  }

  /** Runs a statement in the console, and gives the cells of its result. */
  async sql(statement: string): Promise<string[]> {
    await this.tab("Console");
    await this.fill("SQL", statement);
    await this.click("Run");
    const result = this.page.getByRole("article", { name: "Result" }).filter({ hasText: statement });
    await result.waitFor();
    return result.locator("td").allInnerTexts();
  }

  /** Waits until all of it can be seen without scrolling. */
  async assertInView(target: Locator): Promise<void> {
    const isWhole = (element: Element): Promise<boolean> =>
      new Promise((resolve) => {
        new IntersectionObserver((seen) => seen.some((it) => it.intersectionRatio >= 0.99) && resolve(true), { threshold: 0.99 }).observe(element);
        setTimeout(() => resolve(false), 10_000);
      });
    assert.ok(await target.evaluate(isWhole), "it is in view");
  }

  async assertAccessible(): Promise<void> {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate<axe.AxeResults>("axe.run()");
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`));
    assert.deepEqual(found, []);
    const overflow = await this.page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll(".panel")].map((box) => box.scrollWidth - box.clientWidth),
    );
    assert.deepEqual(overflow, [0, 0], "nothing scrolls sideways");
  }
}
