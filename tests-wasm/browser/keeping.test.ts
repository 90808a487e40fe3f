// Nothing is ever cut: undo, branches, and what survives a reload.

import assert from "node:assert/strict";
import { anotherTab, complains, downloaded, open, shows } from "./files.ts";
import { pageTest } from "./harness.ts";
import type { Playground } from "./playground.ts";

function steps(app: Playground): Promise<string[]> {
  return app.page.getByRole("navigation", { name: "Timeline" }).locator("ol button span:not(.unseen)").allInnerTexts();
}

async function returnTo(app: Playground, branch: RegExp): Promise<void> {
  await app.click("Branches");
  await app.click(branch);
}

async function addFile(app: Playground, path: string, text: string): Promise<void> {
  await app.click("Add a file");
  await app.fill("Path of the new file", path);
  await app.page.keyboard.press("Enter");
  await app.paste(text);
}

pageTest("a budget that is typed at an earlier step leaves a branch, and a refused one leaves nothing", async (app) => {
  await app.verdict();
  const original = await steps(app);
  await app.click(/step 3,/);
  await app.openDrawer("Options");
  const budget = app.page.getByLabel("Budget", { exact: true });
  await budget.selectText();
  await budget.pressSequentially("1,5M");
  await complains(app, "Write a whole number");
  assert.deepEqual(await steps(app), original);

  await budget.selectText();
  await budget.pressSequentially("5M");
  await app.button(/^budget 5M/).waitFor();
  await app.edit("p.wins * 100,", "p.wins,");
  await app.page.reload();
  await returnTo(app, /^5 steps/);
  assert.deepEqual(await steps(app), original);
  await returnTo(app, /^4 steps/);
  await shows(app, "p.wins,");
});

pageTest("Stop after a reload keeps the steps that follow an endless call", async (app) => {
  await open(app, "endless.toml", `
    steps = [{ publish = "v1" }, { work_cap = 1_000_000_000_000 }, { call = "spin" }, { sql = "INSERT INTO t (n) VALUES (7)" }]
    modules.v1 = '''
    #[spacetimedb::table(accessor = t)] pub struct T { n: u32 }
    #[spacetimedb::reducer] fn spin(_: &spacetimedb::ReducerContext) { loop {} }'''`);
  await app.verdictBar.getByText(/Step 3.* has spent/).waitFor();
  await app.page.reload();
  await app.verdictBar.getByText(/Step 3.* has spent/).waitFor();
  await app.click("Stop");
  await app.sees("Step 3 was stopped");
  assert.equal((await steps(app)).length, 4);
  await app.click("Go on without it");
  assert.deepEqual(await app.sql("SELECT n FROM t"), ["7"]);
});

pageTest("a file is renamed and removed, Changes shows that, and it is undone after typing and a reload", async (app) => {
  await app.edit("#[spacetimedb::env]", "mod extra;\n#[spacetimedb::env]");
  await addFile(app, "other", "// precious");
  await app.click("Rename other.rs");
  await app.fill("New path of other.rs", "extra.rs");
  await app.page.keyboard.press("Enter");
  assert.equal(await app.publish(), "Published");

  await app.click("Remove extra.rs");
  await app.click("Changes");
  await app.page.getByText("Removed: extra.rs, 1 line").waitFor();
  await app.editor.press("ControlOrMeta+Home");
  await app.editor.press("x");
  await app.page.reload();
  await shows(app, "xuse");
  await app.editor.press("ControlOrMeta+z");
  await app.editor.press("ControlOrMeta+z");
  await shows(app, "// precious");
  await app.click("Redo");
  await app.page.getByRole("tab", { name: "extra.rs" }).waitFor({ state: "detached" });
});

pageTest("a fix for an earlier publish, and the next version, each leave newer work on a branch", async (app) => {
  await app.openExample("A view outgrows its budget");
  await app.sql("SELECT COUNT(*) AS n FROM player");
  await app.paste("// by hand");
  await app.click(/step 6,/);
  await app.click(/^Apply/);
  await app.page.getByText("What you had before is kept as a branch").waitFor();
  await returnTo(app, /^7 steps/);
  await shows(app, "// by hand");

  await open(app, "lib.rs", "// the next");
  await app.click(/^The next one/);
  await shows(app, "// the next");
  await returnTo(app, /^7 steps/);
  await shows(app, "// by hand");
});

pageTest("a ticked option is saved work, and undo does not cross into other work", async (app) => {
  await app.openDrawer("Options");
  await app.page.getByLabel("Disconnect clients").check();
  await app.openExample("The database has lost a view");
  await app.result();
  const source = await app.source();
  await app.editor.press("ControlOrMeta+z");
  assert.equal(await app.source(), source);

  await app.click("Open");
  await app.click(/^A leaderboard that works/);
  await shows(app, "fn add_player");
  assert.ok(await app.page.getByLabel("Disconnect clients").isChecked());
});

pageTest("the site opens on the work that was edited last, not on the tab that was reloaded last", async (first) => {
  await first.paste("// old");
  const second = await anotherTab(first);
  await second.paste("// stale");
  await second.verdict();
  await first.paste("// newest");
  await first.verdict();
  await second.page.reload();
  await shows(second, "// stale");
  await second.verdict();

  const url = first.page.url();
  await Promise.all([first.page.close(), second.page.close()]);
  await shows(await anotherTab(first, url), "// newest");
});

pageTest("keystrokes that storage has not taken yet survive a reload", async (app) => {
  await app.paste("// saved");
  await app.verdict();
  // A transaction that never ends keeps every write waiting, as a slow disk would.
  await app.page.evaluate(async () => {
    const opening = indexedDB.open("rehearsal");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const store = opening.result.transaction("labels", "readwrite").objectStore("labels");
    const spin = (): void => void (store.count().onsuccess = spin);
    spin();
  });
  await app.editor.pressSequentially(" and not yet");
  await app.page.reload();
  await shows(app, "// saved and not yet");
});

pageTest("Delete data is for one publish, and does not come back with its version", async (app) => {
  const deleteData = app.page.getByLabel("Delete data");
  await app.openDrawer("Options");
  await deleteData.check();
  await app.edit("p.wins * 100,", "nowhere,");
  assert.equal(await app.publish(), "Did not compile");
  assert.equal(await deleteData.isChecked(), false);

  await app.paste("// later");
  await app.click(/step 6,/);
  await app.click("Open this version in the editor");
  await shows(app, "fn add_player");
  assert.equal(await deleteData.isChecked(), false);
});

pageTest("a backup comes back with its draft, its branch and its undo", async (app) => {
  await app.click(/step 2,/);
  await app.sql("DELETE FROM player");
  await app.paste("// a draft");
  const before = await steps(app);
  await app.click("Share");
  const backup = await downloaded(app, "Download a backup");
  await app.click("Close");

  await app.openExample("The database has lost a view");
  await open(app, "work.rehearsal", backup);
  await shows(app, "// a draft");
  assert.deepEqual(await steps(app), before);
  await app.button("Branches").waitFor();
  await app.editor.press("ControlOrMeta+z");
  await shows(app, "fn add_player");
});
