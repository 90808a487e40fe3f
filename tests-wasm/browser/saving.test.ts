import assert from "node:assert/strict";
import { anotherTab, complains, downloaded, fixture, shows } from "./files.ts";
import { pageTest } from "./harness.ts";
import type { Playground } from "./playground.ts";

/** Types, and waits for the engine, which takes longer than the save. */
async function write(app: Playground, text: string): Promise<void> {
  await app.paste(text);
  await app.verdict();
}

pageTest("the draft and the database survive a reload and a closed tab", async (app) => {
  await app.sql("DELETE FROM player WHERE name = 'Bo'");
  await write(app, "// half a thought");
  await app.page.reload();
  await shows(app, "// half a thought");

  const url = app.page.url();
  await app.page.close();
  const later = await anotherTab(app, url);
  await shows(later, "// half a thought");
  assert.deepEqual((await later.sql("SELECT name FROM player")).sort(), ['"Ada"', '"Cy"']);
});

pageTest("a second tab works on a copy", async (first) => {
  await write(first, "// first");
  const second = await anotherTab(first);
  await shows(second, "// first");
  await write(second, "// second");
  await Promise.all([first.page.reload(), second.page.reload()]);
  await shows(first, "// first");
  await shows(second, "// second");
});

pageTest("opening a link leaves the earlier work saved", async (app) => {
  await write(app, "// mine");
  const url = app.page.url();
  await app.page.goto("about:blank");
  await app.page.goto(url + fixture("format-1.link").trim());
  await shows(app, "pub struct Note");
  await write(app, "// theirs, edited");
  await app.page.reload();
  await shows(app, "// theirs, edited");

  await app.click("Open");
  await app.click(/^A leaderboard that works/);
  await shows(app, "// mine");
  await app.click("Open");
  await app.click("Delete Format 1");
  await app.click("Delete for good");
  await app.button(/^Format 1/).waitFor({ state: "detached" });
});

pageTest("storage that is full is said, and offers a download", async (app) => {
  const devtools = await app.page.context().newCDPSession(app.page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(app.page.url()).origin, quotaSize: 1 });
  await app.paste("// too much");
  await complains(app, "not being saved");
  await app.click("Download it");
  assert.match(await downloaded(app, "Download the scenario"), /\/\/ too much/);
});

pageTest("storage that is forbidden is said, and the page works on", async (app) => {
  await app.page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get: () => { throw new DOMException("Access is denied.", "SecurityError"); } });
    }
  });
  await app.page.reload();
  await app.edit("p.wins * 100,", "p.wins * 10,");
  await complains(app, "not being saved");
  assert.match(await app.verdict(), /pass/i);
});
