// Private stays private.

import assert from "node:assert/strict";
import { choose, downloaded, link, openScenario, unpacked } from "./files.ts";
import { pageTests } from "./harness.ts";
import type { Playground } from "./playground.ts";

const identity = "c2005ec2e7".padEnd(64, "a");
const secrets = /kit@example|5ec2e7|hunter2/;

const members = `
  steps = [{ publish = "v1" }]
  modules.v1 = '''
  #[spacetimedb::env] pub struct Env { pub TOKEN: Option<String> }
  #[spacetimedb::table(accessor = member)]
  pub struct Member { #[primary_key] owner: spacetimedb::Identity, email: String, games: u32 }
  #[spacetimedb::view(accessor = me, public)]
  fn me(ctx: &spacetimedb::ViewContext) -> Option<Member> {
      ctx.db.member().owner().find(ctx.sender()).filter(|me| 100 / me.games > 1)
  }'''`;

async function loadEnv(app: Playground, text: string): Promise<void> {
  await app.openDrawer("Environment");
  await choose(app, "Load a .env file", ".env", text);
  await app.page.getByText(/^Loaded \d/).waitFor();
}

/** Leaves a database with a secret, and two imported members who have one address. The view fails for the first. */
async function bringInSecrets(app: Playground): Promise<void> {
  await openScenario(app, members);
  await loadEnv(app, "TOKEN=hunter2-token");
  await app.publish();
  await app.tab("Data");
  await app.click(/^member/);
  await app.click("Import rows");
  await app.fill(/^Or paste/, `owner,email,games\n${identity},kit@example.com,0\n${"b".repeat(64)},kit@example.com,4`);
  await app.click("Import 2 rows");
  await app.sees("kit@example.com");
}

/** Gives the file with everything ticked, having seen that nothing private leaves before that. */
async function shareTicked(app: Playground): Promise<string> {
  await app.click("Share");
  assert.doesNotMatch(unpacked(await link(app)), secrets);
  assert.doesNotMatch(await downloaded(app, "Download the scenario"), secrets);
  for (const tick of await app.page.getByRole("dialog").getByRole("checkbox").all()) await tick.check();
  const file = await downloaded(app, "Download the scenario");
  await app.click("Close");
  return file;
}

pageTests("private data", {
  async "a fix that deletes duplicates takes no imported row into a link"(app) {
    await bringInSecrets(app);
    await app.edit("email: String", "#[unique] email: String");
    assert.equal(await app.publish(), "Rolled back");
    await app.click(/^Apply: Keep one row/);
    assert.match(await shareTicked(app), /DELETE FROM/);
  },

  async "reading a view as an imported identity does not take it into a link"(app) {
    await bringInSecrets(app);
    await app.click(/^me\b/);
    await app.click("Run for each identity");
    await app.click("Read it as them");
    assert.match(await shareTicked(app), /as = "(0x)?c2005ec2e7/);
  },

  async "a file that was downloaded with everything ticked is private when it is reopened"(app) {
    await bringInSecrets(app);
    const file = await shareTicked(app);
    await openScenario(app, file);
    assert.equal(await shareTicked(app), file);
  },

  async "the recipient of a link is told what was left out, and gets no green light"(app) {
    await bringInSecrets(app);
    await app.edit("100 / me.games > 1", "me.games > 1");
    await app.click("Share");
    const url = await link(app);
    await app.click("Close");
    await app.page.goto(url);
    await app.page.locator(".toast", { hasText: "left out rows of member, the value of TOKEN" }).waitFor();
    assert.equal(await app.verdict(), "Cannot tell");
    assert.match(await app.reason(), /leaves out rows of member/);
  },

  async "the fix that renames a key does not show its hidden value"(app) {
    await openScenario(app, members);
    await loadEnv(app, "TOKEN=hunter2-token");
    await app.publish();
    await app.edit("TOKEN: Option<String>", "API_TOKEN: String");
    await app.sees("set API_TOKEN = ***");
    assert.doesNotMatch(await app.page.locator("body").innerText(), secrets);
    await app.click(/^Apply/);
    await app.verdict();
    assert.equal(await app.page.getByLabel("Value of API_TOKEN").getAttribute("type"), "password");
    assert.doesNotMatch(await app.page.locator("body").innerText(), secrets);
  },

  async "DEBUG=1 and MIN=0 cover none of the page's numbers"(app) {
    await app.openExample("A leaderboard that works");
    await loadEnv(app, "DEBUG=1\nMIN=0");
    await app.publish();
    assert.deepEqual(await app.sql("SELECT wins FROM player WHERE games = 0"), ["0"]);
    await app.sees("1 row");
    assert.doesNotMatch(await app.page.locator("body").innerText(), /\*\*\*/);
  },
});
