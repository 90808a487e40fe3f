// Room for the work on small screens, and finding an example.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { example, root } from "./files.ts";
import { narrow, pageTest, wide } from "./harness.ts";

const LINE_PIXELS = 21.45;

pageTest("with both drawers open a phone has ten lines of editor, and reaches every control", async (app) => {
  await app.openExample("A view needs a key that is gone");
  await app.click("Source");
  assert.equal(await app.verdict(), "Will roll back");
  await app.openDrawer("Options");
  await app.page.getByText("Build variables").click();
  const { height = 0 } = (await app.page.locator(".editor").boundingBox()) ?? {};
  assert.ok(height >= 10 * LINE_PIXELS, `the editor is ${String(height)} pixels high`);
  for (const control of await app.page.locator(".drawer :is(input:not(.unseen), .button, summary)").all()) {
    await control.scrollIntoViewIfNeeded();
    await app.assertInView(control);
  }
  await app.assertInView(app.button("Publish"));
}, narrow);

for (const [width, options] of Object.entries({ wide, narrow })) {
  pageTest(`no line of table names is cut in half (${width})`, async (app) => {
    const tables = Array.from({ length: 30 }, (_, n) => `#[spacetimedb::table(accessor = inventory_${n})] struct Row${n} { id: u32 }`);
    await app.click("Examples");
    await app.click("Start empty");
    await app.paste(tables.join("\n"));
    await app.publish();
    await app.tab("Data");
    const list = app.page.getByRole("group", { name: "Tables and views" });
    const cutNames = (box: Element): string[] => {
      const { top, bottom } = box.getBoundingClientRect();
      const isCut = (name: DOMRect): boolean => [top, bottom].some((edge) => name.top < edge && edge < name.bottom);
      return [...box.children].filter((name) => isCut(name.getBoundingClientRect())).map((name) => name.textContent ?? "");
    };
    for (const name of [list.getByRole("button").first(), list.getByRole("button").nth(17), list.getByRole("button").last()]) {
      await name.click();
      await app.assertInView(name);
      assert.deepEqual(await list.evaluate(cutNames), []);
    }
  }, options);
}

pageTest("a search for rollback finds each example that rolls back, and no other", async (app) => {
  await app.click("Examples");
  const examples = readdirSync(join(root, "static/examples")).filter((file) => file.endsWith(".toml")).map((file) => example(parse(file).name));
  const rollbacks = examples.filter((text) => text.includes('expect = "ErrorExecutingMigration"')).length;
  const found = app.page.getByRole("dialog").locator(".example");
  for (const words of ["rollback", "Rolled back", "roll-back"]) {
    await app.fill("Search the examples", "zebra");
    await app.page.getByText("No example matches that.").waitFor();
    await app.fill("Search the examples", words);
    await found.filter({ hasText: /A view outgrows its budget/ }).waitFor();
    assert.equal(await found.count(), rollbacks);
  }
});
