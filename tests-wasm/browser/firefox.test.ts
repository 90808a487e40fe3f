// One pass through the page in Firefox. Playwright needs a build of its own, so Puppeteer drives the stock one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { pathOf, serve } from "./harness.ts";
import { site } from "./site.ts";

test("in Firefox a publish rolls back, its fix passes, and the work outlasts a reload", async (context) => {
  const browser = await launch({ browser: "firefox", executablePath: pathOf("firefox"), defaultViewport: { width: 1280, height: 800 } });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  const sees = (selector: string, text: string): Promise<unknown> => page.waitForSelector(`${selector} ::-p-text(${text})`);
  const click = (selector: string, text: string): Promise<void> => page.locator(`${selector} ::-p-text(${text})`).click();

  await page.goto(await serve(site));
  await click(".welcome", "A view needs a key that is gone");
  await sees(".headline", "Rolled back");
  await sees(".terminal", "view evaluation failed during environment publication");
  await click(".fix", "Apply");
  await sees(".verdict", "Will pass");
  await click(".verdict > .button", "Publish");
  await sees(".headline", "Published");

  await page.click(".cm-line");
  await page.keyboard.press("End");
  await page.keyboard.type(" // mine");
  await page.reload();
  await sees(".cm-content", "// mine");
  await sees(".timeline", "publish");
  assert.deepEqual(faults, []);
});
