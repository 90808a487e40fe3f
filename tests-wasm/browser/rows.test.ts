import assert from "node:assert/strict";
import { join } from "node:path";
import { choose, complains, downloaded, drop, folderWith, markup, open, shows } from "./files.ts";
import { narrow, pageTest } from "./harness.ts";
import type { Playground } from "./playground.ts";

async function openImport(app: Playground): Promise<void> {
  await app.tab("Data");
  await app.click("Import rows");
}

pageTest("a spreadsheet's file is previewed, imported, exported, and kept out of a link", async (app) => {
  await openImport(app);
  await choose(app, "Choose a file", "players.csv", `\ufeffName;WINS;Games\r\n\r\n=1+1;3;4\r\n${markup};5;6\r\n`);
  await app.page.getByRole("group", { name: "Preview" }).getByText(markup).waitFor();
  await app.assertAccessible();
  await app.click("Import 2 rows");
  await app.sees(markup);

  assert.ok((await downloaded(app, "Export CSV")).includes("\n'=1+1,3,4\n"));
  const rows = JSON.parse(await downloaded(app, "Export JSON")) as { name: string }[];
  assert.deepEqual(rows.find(({ name }) => name === "=1+1"), { name: "=1+1", wins: 3, games: 4 });

  await app.click("Share");
  assert.doesNotMatch(await downloaded(app, "Download the scenario"), /onerror/);
  await app.page.getByLabel("The rows imported into player").check();
  assert.match(await downloaded(app, "Download the scenario"), /onerror/);
});

pageTest("a bad row is named by line and column, and nothing can be imported", async (app) => {
  await openImport(app);
  await app.fill(/^Or paste/, "name,wins,games\nDi,1,2\nEd,many,2");
  await complains(app, /line 3, column `?wins/);
  assert.ok(await app.button("Import").isDisabled());
  await app.fill(/^Or paste/, "name,wins,games\nDi,1,2\nEd,7,2");
  await app.click("Import 2 rows");
  assert.equal((await app.sql("SELECT name FROM player")).length, 5);
});

pageTest("dropped rows can take the place of a table's own", async (app) => {
  await app.verdict();
  await drop(app, join(folderWith({ "player.jsonl": '{"name": "Ada", "wins": 1, "games": 2}' }), "player.jsonl"));
  await complains(app, "Ada");
  await app.click("Delete its 3 rows now");
  await app.click("Import 1 row");
  assert.deepEqual(await app.sql("SELECT wins FROM player"), ["1"]);
});

pageTest("rows that are dropped before the engine has loaded find their table", async (app) => {
  let load = (): void => undefined;
  const held = new Promise<void>((resolve) => (load = resolve));
  await app.page.context().route("**/worker_bg.wasm", (route) => held.then(() => route.continue()));
  await app.page.reload();
  await drop(app, join(folderWith({ "player.csv": "name,wins,games\nDi,1,2" }), "player.csv"));
  await app.page.getByRole("dialog").getByText("Starting the engine").waitFor();
  load();
  await app.click("Import 1 row");
  await app.sees('"Di"');
});

pageTest("an event table, which keeps no rows, is offered none", async (app) => {
  await app.paste("#[spacetimedb::table(accessor = ping, event)]\npub struct Ping { id: u32 }");
  await app.openDrawer("Options");
  await app.page.getByLabel("Delete data").check();
  await app.publish();
  await app.tab("Data");
  await app.button(/^ping/).waitFor();
  assert.equal(await app.button(/^(Import|Generate) rows$/).count(), 0);
});

pageTest("the key that publishes does nothing in a dialog", async (app) => {
  await openImport(app);
  await app.fill(/^Or paste/, "name,wins,games\nDi,1,2");
  await app.page.keyboard.press("ControlOrMeta+Enter");
  await app.click("Import 1 row");
  await app.sees('"Di"');
  assert.equal(await app.button(/^publish /).count(), 1);
});

pageTest("rows are generated, and a view's headroom is estimated", async (app) => {
  await app.tab("Data");
  await app.click("Generate rows");
  await app.page.getByRole("textbox", { name: "Rows" }).fill("2,000");
  await app.click("Generate");
  await app.sees("2,003");

  await app.click(/^leaders/);
  await app.click("Headroom");
  await app.page.getByText(/Estimate: It exhausts the budget at about [\d,]{9,} rows/).waitFor();
  assert.ok((await app.page.locator(".plot circle").count()) >= 5);
  await app.assertAccessible();
});

pageTest("headroom and the run for each identity show the reader and the arguments, and take others", async (app) => {
  const [quiet, chatty] = ["a".repeat(64), "b".repeat(64)];
  const rows = `who,room\\n${quiet},1${`\\n${chatty},7`.repeat(300)}`;
  await open(app, "chat.toml", `
    steps = [{ publish = "v1" }, { import = "message", data = "${rows}" }, { budget = 500000 }]
    modules.v1 = '''
    #[spacetimedb::table(accessor = message)]
    pub struct Message { #[primary_key] #[auto_inc] id: u64, #[index(btree)] who: spacetimedb::Identity, room: u32 }
    #[spacetimedb::view(accessor = mine, public)]
    fn mine(ctx: &spacetimedb::ViewContext, room: u32) -> Option<Message> {
        let all = || ctx.db.message().who().filter(ctx.sender()).filter(move |it| it.room == room);
        all().max_by_key(|it| all().filter(|other| other.id < it.id).count())
    }'''`);
  await shows(app, "fn mine");
  await app.tab("Data");
  await app.click(/^mine/);
  const dialog = app.page.getByRole("dialog");

  await app.click("Headroom");
  await dialog.getByText("Give the arguments").waitFor();
  await app.fill(/^room:/, "7");
  await app.click("Estimate");
  await dialog.getByText("It exhausts the budget with the rows that there are").waitFor();
  await dialog.getByText("It was run for bbbbbbbbbb…bbbb with room = 7").waitFor();
  await dialog.getByRole("textbox", { name: "Reader" }).fill(quiet);
  await app.click("Estimate");
  await dialog.getByText(/Confirmed by a run: It passes at 3\d\d and exhausts the budget at 3\d\d rows/).waitFor();
  await dialog.getByText("It was run for aaaaaaaaaa…aaaa with room = 7").waitFor();
  await app.assertAccessible();
  await app.click("Close");

  await app.click("Run for each identity");
  for (const [room, finding] of [["7", "It fails with room = 7 for 1 of 2"], ["1", "It runs with room = 1 for every identity"]] as const) {
    await app.fill(/^room:/, room);
    await app.click("Run");
    await dialog.getByText(finding).waitFor();
  }
});

pageTest("the one identity whose rows break a view is found", async (app) => {
  const [fine, unlucky] = ["a".repeat(64), "b".repeat(64)];
  await open(app, "rates.toml", `
    steps = [{ publish = "v1" }, { import = "player", data = "owner,games\\n${fine},4\\n${unlucky},0" }]
    modules.v1 = '''
    #[spacetimedb::table(accessor = player)]
    pub struct Player { #[primary_key] owner: spacetimedb::Identity, games: u32 }
    #[spacetimedb::view(accessor = rate, public)]
    fn rate(ctx: &spacetimedb::ViewContext) -> Option<Player> {
        ctx.db.player().owner().find(ctx.sender()).filter(|me| 100 / me.games > 1)
    }'''`);
  await shows(app, "fn rate");
  await app.click("Database");
  await app.tab("Data");
  await app.click(/^rate/);
  await app.click("Run for each identity");
  await app.page.getByText("It fails for 1 of 2.").waitFor();
  await app.page.getByRole("row").filter({ hasText: unlucky }).getByText("attempt to divide by zero").waitFor();
  await app.click("Close");
  await app.assertInView(app.button("Read it as everyone"));
  await app.click("Read it as everyone");
  await app.page.getByLabel("Materialized for").getByText(fine.slice(0, 8)).waitFor({ state: "attached" });
}, narrow);

pageTest("a cell that holds a hidden value does not open", async (app) => {
  await app.edit("Player { name, wins, games }", "Player { name: name + &ctx.env.SEASON(), wins, games }");
  await app.openDrawer("Environment");
  await choose(app, "Load a .env file", ".env", "SEASON=hunter2-secret");
  await app.button("Show SEASON").waitFor();
  await app.publish();
  await app.tab("Console");
  await app.click("Call");
  await app.tab("Data");
  await app.click('"***"');
  await app.page.getByText("This cell holds a hidden value").waitFor();
  assert.equal(await app.page.getByLabel("New name").count(), 0);
});
