// One pass through the page in Firefox. Playwright drives the stock browser over WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";
import { firefox } from "playwright-core";
import { shows } from "./files.ts";
import { pathOf, serve } from "./harness.ts";
import { Playground } from "./playground.ts";
import { site } from "./site.ts";

test("in Firefox a publish rolls back, its fix passes, and the work outlasts a reload", async (context) => {
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox") });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(await serve(site));
  const app = new Playground(page);

  await app.openExample("A view needs a key that is gone");
  assert.equal(await app.result(), "Rolled back");
  await app.click(/^Apply/);
  assert.equal(await app.verdict(), "Will pass");
  assert.equal(await app.publish(), "Published");

  await app.editor.press("ControlOrMeta+Home");
  await app.editor.pressSequentially("// mine\n");
  await page.reload();
  await shows(app, "// mine");
  assert.deepEqual(await app.sql("SELECT COUNT(*) AS n FROM banner"), ["1"]);
  assert.deepEqual(faults, []);
});
