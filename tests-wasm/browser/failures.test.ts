// From each core failure, through the offered fix, to a passing publish.

import assert from "node:assert/strict";
import { narrow, pageTest, wide } from "./harness.ts";

const failures = [
  {
    example: "A view outgrows its budget",
    message: "Views evaluation did not complete successfully during database update: BudgetExceeded",
    stage: "Views",
  },
  {
    example: "A view needs a key that is gone",
    message: "view evaluation failed during environment publication",
    stage: "Views",
  },
  {
    example: "The database has lost a view",
    message: "RemoveView: view `podium` not found in database",
    stage: "Migrate",
  },
];

for (const [width, options] of Object.entries({ wide, narrow })) {
  for (const { example, message, stage } of failures) {
    pageTest(
      `${example}: it rolls back, and the offered fix passes (${width})`,
      async (app) => {
        if (options === narrow) await app.click("Database");
        await app.panel.getByRole("button", { name: example }).click();
        assert.equal(await app.result(), "Rolled back");
        assert.equal(await app.serverMessage(), message);
        assert.match(await app.page.locator(".stages .bad").innerText(), new RegExp(`^${stage}`));
        assert.equal(await app.verdict(), "Will roll back");

        await app.click(/^Apply/);
        assert.match(await app.verdict(), /^Will (pass|disconnect)/);
        await app.click("Undo");
        assert.equal(await app.verdict(), "Will roll back");
        await app.click(/^Apply/);
        assert.match(await app.publish(), /^Published/);
      },
      options,
    );
  }
}

pageTest("a view that panics on the stored rows leaves them as they were", async (app) => {
  assert.equal(await app.verdict(), "Nothing to publish");
  await app.edit("score: p.wins * 100,", "score: p.wins * 100 / p.games,");
  assert.equal(await app.verdict(), "Will roll back");
  assert.match(await app.page.locator(".cm-lintRange-error").first().locator("..").innerText(), /p\.games/);

  await app.editor.press("ControlOrMeta+Enter");
  assert.equal(await app.result(), "Rolled back");
  assert.equal(await app.serverMessage(), "Trapped while evaluating views during database update");
  await app.sees("attempt to divide by zero");
  assert.deepEqual((await app.sql("SELECT score FROM leaders")).sort(), ["0", "1200", "700"]);

  await app.sql("DELETE FROM player WHERE games = 0");
  assert.equal(await app.publish(), "Published");
  assert.deepEqual((await app.sql("SELECT score FROM leaders")).sort(), ["35", "80"]);
});

pageTest("the budget and the runner change the verdict", async (app) => {
  await app.openExample("A view outgrows its budget");
  await app.openDrawer("Options");
  await app.page.getByLabel("Runner").selectOption("Wasm");
  assert.equal(await app.publish(), "Rolled back");
  assert.equal(await app.serverMessage(), "Trapped while evaluating views during database update");

  await app.fill("Budget", "1,5M");
  await app.page.getByRole("alert").getByText("Write a whole number").waitFor();
  await app.fill("Budget", "1.5G");
  assert.equal(await app.verdict(), "Will pass");
});

pageTest("keys can be restored, edited, added and removed", async (app) => {
  await app.openExample("A view needs a key that is gone");
  await app.click("Restore MOTD");
  await app.fill("Value of MOTD", "Hello");
  await app.fill("New key", "EXTRA");
  await app.click("Add the key");
  assert.match(await app.publish(), /^Published/);
  assert.deepEqual(await app.sql("SELECT * FROM banner"), ['"[us] Hello"']);
  assert.deepEqual((await app.sql("SELECT key FROM st_env")).sort(), ['"EXTRA"', '"MOTD"', '"REGION"']);

  await app.click("Remove REGION");
  assert.equal(await app.verdict(), "Will be refused");
});

pageTest("a view can be dropped behind the module's back, and reconciled", async (app) => {
  await app.tab("Data");
  await app.click(/^leaders/);
  await app.click("Drop it behind the module's back");
  await app.sees("The database has drifted");
  await app.edit("accessor = leaders", "accessor = champions");
  await app.openDrawer("Options");
  await app.page.getByLabel("Disconnect clients").check();
  assert.equal(await app.publish(), "Rolled back");
  assert.match(await app.page.getByRole("list", { name: "Migration plan" }).locator(".bad code").innerText(), /RemoveView leaders/);

  await app.tab("Data");
  await app.click(/^Reconcile/);
  assert.equal(await app.publish(), "Published, and clients disconnected");
});

pageTest("a pasted error finds its example", async (app) => {
  await app.click("Examples");
  await app.fill("Search the examples", "Error: Database update failed: RemoveView: view `mine` not found in database");
  assert.match(await app.page.getByRole("dialog").getByRole("listitem").first().innerText(), /has lost a view/);
});
