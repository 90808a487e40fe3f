// A refused change gets a plan, whose stages can be read, played, edited and taken away.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { example, folderWith, openScenario, rehearse } from "./files.ts";
import { pageTests } from "./harness.ts";

const wider = "A column gets a wider type";
const apply = "Apply: Rebuild `player` with the rows kept";

pageTests("a plan", {
  async "shows its proof and each stage's hazards, and keeps the rows"(app) {
    await app.openExample(wider);
    await app.sees(/2 rows of player before, and 2 of player after/);
    await app.click(/^1\. /);
    await app.sees(/Clients can no longer read player\./);
    await app.sees(/fn migrate_player_rows/);
    await app.assertAccessible();

    await app.click(apply);
    assert.equal(await app.button(/^publish v2_stage/).count(), 3);
    assert.match(await app.publish(), /^Published/);
    assert.deepEqual(await app.sql("SELECT name FROM player"), ['"Ada"', '"Bo"']);
  },

  async "plays on after a stage is edited"(app) {
    await app.openExample(wider);
    await app.click(apply);
    await app.publish();
    await app.click(/^publish v2_stage1/);
    await app.click("Open this version in the editor");
    await app.edit("name: old.name,", "name: old.name.to_uppercase(),");
    await app.click(/^publish v2_stage1/);
    await app.click("Play on with the editor's version in its place");
    assert.deepEqual(await app.sql("SELECT name FROM player"), ['"ADA"', '"BO"']);
  },

  async "is downloaded as patches, a runbook and a scenario that passes"(app) {
    await app.openExample(wider);
    const [download] = await Promise.all([app.page.waitForEvent("download"), app.click("Download the plan")]);
    const files = Object.entries(unzipSync(readFileSync(await download.path())));
    const texts = Object.fromEntries(files.map(([name, bytes]) => [name, strFromU8(bytes)]));
    assert.deepEqual(Object.keys(texts), ["README.md", "plan.toml", ...[1, 2, 3, 4].map((it) => `stage-${String(it)}.patch`)]);
    assert.match(texts["README.md"] ?? "", /spacetime call "\$DATABASE" migrate_player_rows/);
    assert.match(texts["stage-1.patch"] ?? "", /^--- a\/src\/lib\.rs/);
    assert.match(rehearse(folderWith(texts), "test", "plan.toml"), /1 passed/);
  },

  async "waits for a conversion, and is tried again once that is filled in"(app) {
    await openScenario(app, example("column-type-changed").replace("level: u32", "level: bool").replace(/level: 1(?![^]*level: 1)/, "level: true"));
    await app.click("Fill in convert_player.rs");
    const source = await app.source();
    await app.paste(source.replace(/fill_in\(.*\?/, "old.level > 0"));
    await app.sees(/2 rows of player before, and 2 of player after/);
  },
});
