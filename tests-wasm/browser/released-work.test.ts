// What users stored with release 0.1 opens whole.
//
// Its site made each fixture from one piece of work: the opening example, SEASON set to `Winter` from a .env file and
// published, the players Di and Ed imported, and a draft that divides by `p.games`. Everything was ticked in Share.

import assert from "node:assert/strict";
import { fixture, link, openScenario, shows, unpacked } from "./files.ts";
import { pageTests } from "./harness.ts";
import type { Playground } from "./playground.ts";

async function assertWhole(app: Playground, publishes: number): Promise<void> {
  await shows(app, "// from the release");
  assert.equal(await app.verdict(), "Will roll back");
  assert.equal(await app.button(/^publish /).count(), publishes);
  assert.deepEqual((await app.sql("SELECT name FROM player")).sort(), ['"Ada"', '"Bo"', '"Cy"', '"Di"', '"Ed"']);
  await app.openDrawer("Environment");
  assert.equal(await app.page.getByLabel("Value of SEASON").inputValue(), "Winter");

  await app.click("Share");
  assert.doesNotMatch(unpacked(await link(app)), /Winter|Di,/);
  await app.click("Close");
}

pageTests("work from release 0.1", {
  async "saved work opens, with its hidden value hidden, and can be saved again"(app) {
    await app.verdict();
    await app.page.evaluate(async (json) => {
      const opening = indexedDB.open("rehearsal");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const stores = JSON.parse(json) as Record<string, Record<string, unknown>>;
      const transaction = opening.result.transaction(Object.keys(stores), "readwrite");
      for (const [store, values] of Object.entries(stores)) {
        for (const [key, value] of Object.entries(values)) transaction.objectStore(store).put(value, key);
      }
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    }, fixture("released-storage.json"));
    for (let visit = 0; visit < 2; visit++) {
      await app.page.reload();
      await assertWhole(app, 2);
      await app.button("Show SEASON").waitFor();
    }
  },

  async "a link opens, with its draft still a draft"(app) {
    await app.openExample("A leaderboard that works");
    await app.page.goto(app.page.url() + fixture("released.link").trim());
    await assertWhole(app, 2);
  },

  async "a scenario file opens, with its draft as the last step"(app) {
    await openScenario(app, fixture("released.toml"));
    await assertWhole(app, 3);
  },
});
