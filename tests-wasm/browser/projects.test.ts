// Whole projects: path crates, spacetime.json, and scenarios that name files.

import assert from "node:assert/strict";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { complains, downloaded, drop, folderWith, open } from "./files.ts";
import { pageTest } from "./harness.ts";

const SECRET = "a-key-from-the-configuration";

function workspace(stats: string): Record<string, string> {
  return {
    "game/Cargo.toml": '[workspace]\nmembers = ["server", "rules"]\npackage.edition = "2024"\ndependencies.rules.path = "rules"',
    "game/spacetime.json": `{ "module-path": "server", "build-options": "--features live", env: { KEY: "${SECRET}" } }`,
    "game/server/Cargo.toml": `package = { name = "server", edition.workspace = true }
      lib.crate-type = ["cdylib"]
      features.live = []
      dependencies = { spacetimedb = "2.14", rules.workspace = true }`,
    "game/server/src/lib.rs": `#[spacetimedb::env] pub struct Env { pub KEY: String }
      #[cfg(feature = "live")] #[spacetimedb::table(accessor = hero, public)] pub struct Hero { stats: rules::Stats }`,
    "game/rules/Cargo.toml": 'package = { name = "rules", edition = "2021" }\ndependencies.spacetimedb = "2"',
    "game/rules/src/lib.rs": `#[derive(spacetimedb::SpacetimeType)] pub struct Stats { ${stats} }`,
  };
}

function zipped(files: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
}

pageTest("a workspace is opened with its path crate, its features and its environment", async (app) => {
  await drop(app, join(folderWith(workspace("hp: u32")), "game"));
  await app.page.getByText("it gets the feature live, the value of KEY").waitFor();
  await app.click(/^The deployed one/);
  await app.sees("Created");

  await open(app, "next.zip", zipped(workspace("hp: u32, mana: u32")));
  await app.click(/^The next one/);
  assert.equal(await app.verdict(), "Will be refused");
  assert.doesNotMatch(await app.page.locator("body").innerText(), new RegExp(SECRET));

  await app.click("Share");
  const scenario = await downloaded(app, "Download the scenario");
  assert.ok(scenario.includes("mana: u32") && scenario.includes('features = ["live"]') && !scenario.includes(SECRET));
  await app.page.keyboard.press("Escape");

  await app.openDrawer("Options");
  await app.fill("Cargo features", "life");
  await app.page.keyboard.press("Tab");
  await app.sees(/has no feature/);
});

pageTest("a scenario reads the files that it names from its folder, and none when it comes alone", async (app) => {
  const scenario = `modules.v1.path = "../server"
    steps = [{ publish = "v1", env = { KEY = "k" } }, { import = "hero", data = { path = "hero.json" } }, { sql = "SELECT * FROM hero" }]`;
  await open(app, "first.toml", scenario);
  await complains(app, "is not read");
  await app.page.keyboard.press("Escape");

  const rows = '[{ "stats": { "hp": 4711 } }]';
  await open(app, "game.zip", zipped({ ...workspace("hp: u32"), "game/tests/first.toml": scenario, "game/tests/hero.json": rows }));
  await app.click("game/tests/first.toml");
  await app.page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.match((await app.sql("SELECT * FROM hero")).join(), /4711/);
  await app.click("Share");
  const shared = await downloaded(app, "Download the scenario");
  assert.ok(shared.includes("pub struct Stats") && !shared.includes("4711"));
});

pageTest("a module in TypeScript is unsupported, and no compile error", async (app) => {
  await open(app, "game.zip", zipped({ "spacetimedb/package.json": '{ "dependencies": { "spacetimedb": "2" } }', "README.md": "" }));
  await app.click(/^The next one/);
  assert.equal(await app.verdict(), "Cannot tell");
  await app.sees(/a module in TypeScript/);
});
