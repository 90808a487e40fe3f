// The editor, the console, the grid and the timeline.

import assert from "node:assert/strict";
import { open } from "./files.ts";
import { pageTest } from "./harness.ts";

pageTest("broken Rust is marked in its own file, and changes nothing", async (app) => {
  await app.edit("#[spacetimedb::env]", "mod extra;\n\n#[spacetimedb::env]");
  await app.click("Add a file");
  await app.fill("Path of the new file", "src/extra.rs");
  await app.page.keyboard.press("Enter");
  await app.paste("fn fine() {}\nfn broken() -> u32 { nowhere }\n");
  await app.tab("lib.rs");
  assert.equal(await app.publish(), "Did not compile");

  await app.click("extra.rs:2");
  assert.match(await app.page.locator(".cm-line:has(.cm-lintRange-error)").innerText(), /nowhere/);
  assert.deepEqual(await app.sql("SELECT COUNT(*) AS n FROM player"), ["3"]);

  await app.click("Remove extra.rs");
  await app.click("Undo");
  await app.tab("extra.rs");
  assert.match(await app.source(), /fn broken/);
});

pageTest("what cannot run is listed, and gets no verdict", async (app) => {
  await app.edit("score: p.wins * 100,", "score: unsafe { p.wins },");
  assert.equal(await app.verdict(), "Cannot tell");
  await app.tab("Module");
  await app.sees("Rehearsal can run 1 of the 2 functions");
  assert.match(await app.page.getByRole("group", { name: "Reads" }).innerText(), /player\s+env SEASON\s+leaders\s+scans 3 rows\s+reads/);
});

pageTest("a view that scans a table for any sender is shown to scan it", async (app) => {
  await open(app, "scan.toml", `
    steps = [
      { publish = "v1" },
      { subscribe = "SELECT * FROM seen", as = "${"a".repeat(64)}" },
      { subscribe = "SELECT * FROM seen", as = "${"b".repeat(64)}" },
      { subscribe = "SELECT * FROM seen", as = "${"c".repeat(64)}" },
      { sql = "INSERT INTO item (id, rank) VALUES (1, 1)" },
    ]
    modules.v1 = '''
    #[spacetimedb::table(accessor = item)]
    pub struct Item { #[primary_key] id: u32, #[index(btree)] rank: u32 }
    #[spacetimedb::view(accessor = seen, public)]
    fn seen(ctx: &spacetimedb::ViewContext) -> Option<Item> {
        if ctx.sender().to_string().starts_with("b") { ctx.db.item().rank().filter(0u32..).last() } else { ctx.db.item().id().find(1) }
    }'''`);
  await app.button(/step 5, Ok|step 5, Committed/).waitFor();
  await app.tab("Module");
  assert.match(await app.page.getByRole("group", { name: "Reads" }).innerText(), /seen\s+scans 1 row/);
});

pageTest("a reducer is called from its form, and its subscriber is sent the row, as text", async (app) => {
  const markup = '<img src="x" onerror="throw 1">';
  await app.tab("Console");
  await app.fill("Client", "bob");
  await app.fill(/^name:/, markup);
  await app.fill(/^wins:/, "1, 2");
  await app.click("Call");
  await app.sees(/1, 2 is not a whole number/);
  await app.fill(/^wins:/, "9");
  await app.click("Call");
  await app.sees("Committed");

  await app.tab("Clients");
  await app.panel.getByText("Step 6: leaders, 1 inserted, 0 deleted").click();
  await app.sees(/\+ "<img src=.*\| 900/);
  assert.equal(await app.panel.locator("img").count(), 0);
  await app.click("Unsubscribe");
  await app.click("Disconnect");
  await app.sees("disconnected");
});

pageTest("clients connect by identity, subscribe, and move the clock", async (app) => {
  const identity = "c2".repeat(32);
  await app.tab("Console");
  await app.fill("Client", `0x${identity}`);
  await app.click("Connect");
  await app.button("Disconnect").waitFor();
  await app.click("Subscribe");
  await app.sees("To c2c2c2c2c2…c2c2: leaders, 3 inserted");
  await app.fill("Length of time", "soon");
  await app.click("Advance");
  await app.sees("Write a length of time");
  await app.fill("Length of time", "1h 30m");
  await app.click("Advance");
  await app.sees(/T01:30:00/);
});

pageTest("the timeline shows an earlier database, and goes on from it", async (app) => {
  await app.tab("Data");
  await app.sees('"Cy"');
  await app.click(/step 2,/);
  await app.panel.getByText('"Cy"').waitFor({ state: "detached" });
  assert.deepEqual(await app.sql("SELECT name FROM player"), ['"Ada"']);
  await app.click("Undo");
  await app.click(/step 5,/);
  assert.deepEqual(await app.sql("SELECT COUNT(*) AS n FROM player"), ["3"]);
});

pageTest("the timeline keeps its present step in view when the page gets narrow", async (app) => {
  await app.publish();
  await app.page.setViewportSize({ width: 375, height: 700 });
  await app.assertInView(app.button(/step 6,/));
});

pageTest("the grid scrolls through 100,000 rows, sorts them, and edits a cell", async (app) => {
  await app.openExample("The database has lost a view");
  await app.click(/step 1,/);
  await app.tab("Console");
  await app.fill(/^count:/, "100000");
  await app.click("Call");
  await app.sees("Committed");

  await app.tab("Data");
  const grid = app.page.getByRole("group", { name: "Rows of player" });
  await grid.getByRole("button", { name: /^id/ }).click();
  await grid.getByRole("button", { name: "7", exact: true }).first().waitFor();
  await grid.evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await grid.getByRole("button", { name: "99999", exact: true }).waitFor();
  assert.ok((await grid.getByRole("row").count()) < 40);

  await grid.evaluate((box) => box.scrollTo(0, 0));
  await grid.getByRole("button", { name: /^id/ }).click();
  await grid.locator('[aria-rowindex="2"]').getByRole("button", { name: "99999" }).focus();
  for (const key of ["ArrowRight", "Enter", "ControlOrMeta+a"]) await app.page.keyboard.press(key);
  await app.page.keyboard.type("4242\n");
  await grid.getByRole("button", { name: "4242" }).waitFor();
  assert.deepEqual(await app.sql("SELECT id FROM player WHERE score = 4242"), ["99999"]);
});

pageTest("the editor completes tables, columns and keys", async (app) => {
  await app.verdict();
  await app.editor.press("ControlOrMeta+End");
  for (const [typed, offered] of Object.entries({ "ctx.db.": "player", "ctx.db.player().w": "wins", "ctx.env.": "SEASON" })) {
    await app.page.keyboard.insertText(`\n${typed.slice(0, -1)}`);
    await app.page.keyboard.type(typed.slice(-1));
    await app.page.getByRole("option", { name: offered }).waitFor();
  }
});

pageTest("the editor shows the changes since the last publish, and fuel by line", async (app) => {
  await app.openExample("A view outgrows its budget");
  await app.page.locator(".line-fuel").first().waitFor();
  await app.click("Changes");
  assert.match(await app.page.locator(".cm-deletedChunk").first().innerText(), /1006u32/);
});
