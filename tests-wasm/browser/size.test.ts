// What a visitor has to download.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { TestContext } from "node:test";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { writeHash } from "../../static/keep/link.ts";
import { example } from "./files.ts";
import { browserTest, missing, serve } from "./harness.ts";
import { Playground } from "./playground.ts";
import { site } from "./site.ts";

/** Each ceiling is just above today's size, so that it does not grow unnoticed. */
const [MOST_FOR_TYPING, MOST_FOR_A_VERDICT] = [410_000, 1_320_000];

const named = (pattern: RegExp): string[] => readdirSync(site).filter((file) => pattern.test(file));

/** Takes these files off the server, and from now on notes those that it does serve. */
function servedWithout(page: Page, pattern: RegExp): Set<string> {
  const files = new Set<string>();
  named(pattern).forEach((file) => missing.add(file));
  page.context().on("response", (response) => response.ok() && files.add(basename(new URL(response.url()).pathname.replace(/\/$/, "/index.html"))));
  return files;
}

function assertWithin(most: number, files: Set<string>, context: TestContext): void {
  const total = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join(site, file)), { level: 9 }).length, 0);
  context.diagnostic(`${String(total)} bytes`);
  assert.ok(total <= most, `it is ${String(total)} bytes, of ${[...files].join()}`);
}

browserTest("the editor takes typing before the engine, the grammar or the rest of the page has come", async (page, context) => {
  const [app, files] = [new Playground(page), servedWithout(page, /grammar|\.rest\./)];
  await page.context().route("**/worker_loader.js*", () => undefined);
  await page.goto(await serve(site));
  await app.editor.click();
  await page.keyboard.type("// mine");
  assert.match(await app.source(), /\/\/ mine/);
  assertWithin(MOST_FOR_TYPING, files, context);
});

browserTest("the first verdict needs no part of the page or of the engine", async (page, context) => {
  const files = servedWithout(page, /_bg\.\w+\.wasm$/);
  await page.goto(await serve(site));
  assert.equal(await new Playground(page).verdict(), "Nothing to publish");
  assert.ok(files.has("worker_bg.wasm"));
  assertWithin(MOST_FOR_A_VERDICT, files, context);
});

browserTest("a failed download of the page's rest can be tried again, and loses nothing", async (page) => {
  const app = new Playground(page);
  servedWithout(page, /^app.*\.rest\./);
  await page.goto(await serve(site));
  await app.verdict();
  await app.editor.click();
  await page.keyboard.type("/* mine */");
  const asked = page.waitForEvent("dialog").then((dialog) => (missing.clear(), dialog.accept()));
  await app.click("Share");
  await asked;
  await page.keyboard.press("Escape");
  assert.match(await app.source(), /mine/);
});

for (const name of ["typescript-view-throws", "typescript-over-budget", "typescript-view-drift"]) {
  browserTest(`${name} needs nothing of Rust's, as a link, as saved work or in an embed`, async (page) => {
    const [app, asked] = [new Playground(page), [] as string[]];
    page.context().on("request", (request) => asked.push(request.url()));
    const [address, hash] = [await serve(site), await writeHash(example(name))];
    await page.goto(address + hash);
    await page.waitForURL(address);
    await app.verdict();
    await app.edit("export default", "// mine\nexport default");
    await app.publish();
    await app.tab("Data");
    await page.reload();
    await app.verdict();
    await page.goto(`${address}embed.html${hash}`);
    await app.click("Run");
    await page.getByText(/^Last step: /).waitFor();
    assert.ok(asked.some((url) => url.endsWith("worker_ts.wasm")));
    assert.deepEqual(asked.filter((url) => /worker_bg|\.rust\.wasm|rust-grammar/.test(url)), []);
  });
}
