// What is shown is what is true now, and a green light is earned.

import assert from "node:assert/strict";
import { open, openScenario } from "./files.ts";
import { pageTests } from "./harness.ts";
import type { Playground } from "./playground.ts";

const leaderboard = "A leaderboard that works";
const item = "#[spacetimedb::table(accessor = item)] pub struct Item { id: u32 }";

/** A view of the reader's own row, in a table of `[identity, games]`. */
function rates(rows: [string, number][]): string {
  return `
    steps = [{ publish = "v1" }, { import = "player", data = "owner,games\\n${rows.join("\\n")}" }]
    modules.v1 = '''
    #[spacetimedb::table(accessor = player)]
    pub struct Player { #[primary_key] owner: spacetimedb::Identity, games: u32 }
    #[spacetimedb::view(accessor = rate, public)]
    fn rate(ctx: &spacetimedb::ViewContext) -> Option<Player> {
        let me = ctx.db.player().owner().find(ctx.sender())?;
        (me.games < 100).then_some(me)
    }'''`;
}

function players(count: number): [string, number][] {
  return Array.from({ length: count }, (_, position) => [String(position).padStart(64, "a"), count - 1 - position]);
}

async function assertNoGreen(app: Playground, verdict: string, reason: RegExp): Promise<void> {
  assert.equal(await app.verdict(), verdict);
  assert.match(await app.reason(), reason);
  assert.equal(await app.page.locator(".verdict.good, .headline.forecast.good").count(), 0);
}

pageTests("the verdict", {
  async "what is opened twice gets its verdict"(app) {
    for (let time = 0; time < 2; time++) {
      await app.openExample(leaderboard);
      assert.equal(await app.verdict(), "Nothing to publish");
    }
  },

  async "a pass says what rows it rests on, and a double click on Publish keeps its report"(app) {
    await app.openExample(leaderboard);
    await app.edit("p.wins * 100,", "p.wins,");
    assert.equal(await app.verdict(), "Will pass");
    assert.match(await app.reason(), /^Tried on 3 rows of player\./);
    await app.button("Publish").dblclick();
    assert.equal(await app.result(), "Published");
    assert.equal(await app.button(/^publish /).count(), 2);
  },

  async "a publish that deletes every row says how many"(app) {
    await app.openExample("A column becomes unique too late");
    await app.openDrawer("Options");
    await app.page.getByLabel("Delete data").check();
    await assertNoGreen(app, "Will delete 3 rows", /deletes the database/);
    assert.equal(await app.publish(), "Published, and 3 rows deleted");
  },

  async "after a deployed version that fails, there is nothing to compare with"(app) {
    await open(app, "lib.rs", "fn broken() -> u32 { nowhere }");
    await app.click(/^The deployed one/);
    assert.equal(await app.result(), "Did not compile");
    await open(app, "lib.rs", item);
    await app.click(/^The next one/);
    await assertNoGreen(app, "Nothing to compare with", /No version is deployed/);
  },

  async "an empty editor, and a file that no mod line names, are no pass"(app) {
    await app.click("Examples");
    await app.click("Start empty");
    await assertNoGreen(app, "The module is empty", /declares no table/);

    await app.openExample(leaderboard);
    await app.click("Add a file");
    await app.fill("Path of the new file", "items.rs");
    await app.page.keyboard.press("Enter");
    await app.paste(item);
    await assertNoGreen(app, "A file is not in the module", /items\.rs/);
  },

  async "dropping a table whose rows were not given is in doubt, until it is stated to be empty"(app) {
    await openScenario(app, `steps = [{ publish = "v1" }]\nmodules.v1 = '${item}'`);
    await app.paste(item.replace("= item", "= thing"));
    await app.openDrawer("Options");
    await app.page.getByLabel("Disconnect clients").check();
    await assertNoGreen(app, "Cannot tell", /removes item only if it has no rows/);
    await app.assertAccessible();

    assert.equal(await app.publish(), "Published, with doubts");
    await app.click("Go back to before this publish");
    await app.click("State that item is empty");
    assert.match(await app.verdict(), /^Will (pass|disconnect)/);
    assert.match(await app.reason(), /an empty item/);
  },

  async "every reader is tried, also the last of forty"(app) {
    await openScenario(app, rates(players(40)));
    await app.edit("me.games < 100", "100 / me.games > 1");
    await assertNoGreen(app, "Cannot tell", /rate fails for a reader/);
    await app.click("Read rate as everyone");
    assert.equal(await app.verdict(), "Will roll back");
  },

  async "a visitor with no rows is tried too"(app) {
    await openScenario(app, rates(players(2)));
    await app.edit("find(ctx.sender())?", "find(ctx.sender()).unwrap()");
    await assertNoGreen(app, "Cannot tell", /rate fails for a reader/);
    await app.click(/^Read rate as/);
    assert.equal(await app.verdict(), "Will roll back");
  },

  async "the work cap's report names the line of an endless loop"(app) {
    await app.openExample(leaderboard);
    await app.openDrawer("Options");
    await app.fill("Work cap", "5M");
    await app.edit("score: p.wins * 100,", "score: loop {},");
    assert.equal(await app.publish(), "Cannot tell");
    await app.panel.locator(".diagnosis").getByRole("button", { name: "lib.rs:35" }).first().waitFor();
  },

  async "a low budget is explained without a disconnect that never happens"(app) {
    await app.openExample(leaderboard);
    await app.openDrawer("Options");
    await app.fill("Budget", "5000");
    await app.verdict();
    assert.doesNotMatch(await app.panel.innerText(), /disconnect/i);
    await app.edit("p.wins * 100,", "p.wins,");
    await app.verdict();
    await app.sees(/fuel/);
    assert.doesNotMatch(await app.panel.locator(".diagnosis > p").first().innerText(), /disconnect/i);
  },

  async "each timer that fails is explained"(app) {
    const timer = (name: string): string => `
      #[spacetimedb::table(accessor = ${name}_timer, scheduled(${name}))]
      pub struct T${name} { #[primary_key] #[auto_inc] scheduled_id: u64, scheduled_at: ScheduleAt }
      #[spacetimedb::reducer] fn ${name}(_: &ReducerContext, _timer: T${name}) { panic!("no ${name}") }`;
    const start = (name: string): string =>
      `ctx.db.${name}_timer().insert(T${name} { scheduled_id: 0, scheduled_at: std::time::Duration::from_secs(60).into() });`;
    const names = ["sow", "reap"];
    await openScenario(app, `
      steps = [{ publish = "v1" }, { advance = "61s" }]
      modules.v1 = '''use spacetimedb::{ReducerContext, ScheduleAt, Table}; ${names.map(timer).join("")}
      #[spacetimedb::reducer(init)] fn init(ctx: &ReducerContext) { ${names.map(start).join("")} }'''`);
    await app.tab("Console");
    for (const name of names) await app.panel.locator(".diagnosis", { hasText: `no ${name}` }).waitFor();
  },

  async "a client who has a name goes by it"(app) {
    await openScenario(app, rates([]).replace(/\{ import.*\}\]/, '{ call = "join", as = "alice" }]').replace(/'''$/, `
      #[spacetimedb::reducer] fn join(ctx: &spacetimedb::ReducerContext) {
        use spacetimedb::Table;
        ctx.db.player().insert(Player { owner: ctx.sender(), games: 0 });
      }'''`));
    await app.edit("me.games < 100", "100 / me.games > 1");
    await app.click(/^Read rate as/);
    assert.equal(await app.publish(), "Rolled back");
    const explanation = await app.panel.locator(".diagnosis").first().innerText();
    assert.match(explanation, /alice/);
    assert.doesNotMatch(explanation, /[0-9a-f]{64}/);
  },
});
