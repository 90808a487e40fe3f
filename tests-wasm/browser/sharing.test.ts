import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { anotherTab, choose, complains, downloaded, fixture, link, markup, open, shows, unpacked } from "./files.ts";
import { pageTest } from "./harness.ts";

function hashOf(toml: string | Buffer): string {
  return `#v=1&s=${deflateSync(toml).toString("base64url")}`;
}

pageTest("a link brings the database, and opens on the dry run of its unpublished draft", async (app) => {
  await app.edit("p.wins * 100,", "p.wins * 100 / p.games, // 日本語");
  await app.click("Share");
  const url = await link(app);
  await app.click("Close");
  await app.paste("// later");

  const other = await anotherTab(app, url);
  await shows(other, "// 日本語");
  await other.page.locator(".headline.forecast h2", { hasText: "Will roll back" }).waitFor();
  assert.match(await other.verdict(), /roll back/i);
  assert.equal((await other.sql("SELECT name FROM player")).length, 3);
});

pageTest("a link of format 1 opens", async (app) => {
  await app.page.goto(app.page.url() + fixture("format-1.link").trim());
  await shows(app, "pinned: bool");
  assert.deepEqual(await app.sql("SELECT * FROM note"), ["1", '"kept"']);
});

pageTest("a scenario file of format 1 opens, and its values and rows are private", async (app) => {
  await open(app, "format-1.toml", fixture("format-1.toml"));
  await shows(app, "pinned: bool");
  assert.deepEqual(await app.sql("SELECT text FROM note"), ['"kept"']);
  await app.click("Share");
  assert.doesNotMatch(await downloaded(app, "Download the scenario"), /hello|kept/);
  for (const tick of await app.page.getByRole("dialog").getByRole("checkbox").all()) await tick.check();
  assert.match(await downloaded(app, "Download the scenario"), /MOTD = "hello"[^]*1,kept[^]*pinned: bool/);
});

pageTest("a damaged, newer or huge link says so, and the work stays", async (app) => {
  await app.paste("// mine");
  const [url, good] = [app.page.url(), fixture("format-1.link").trim()];
  const links: [string, string][] = [
    [good.slice(0, -9), "damaged"],
    [good.replace("v=1", "v=2"), "needs a newer Rehearsal"],
    [`${good.slice(0, 80)}AAAA${good.slice(84)}`, "damaged"],
    [hashOf("steps = 1"), "cannot be read: line 1"],
    [hashOf(Buffer.alloc(33 << 20)), "more than 32 MiB"],
  ];
  for (const [hash, words] of links) {
    await app.page.goto(url + hash);
    await complains(app, words);
  }
  await shows(app, "// mine");
});

pageTest("values from a .env file are hidden, and shared only if ticked", async (app) => {
  await app.openDrawer("Environment");
  await choose(app, "Load a .env file", ".env", "\ufeffexport SEASON='hunter2-secret'\r\n");
  await app.button("Show SEASON").waitFor();
  assert.equal(await app.page.getByLabel("Value of SEASON").getAttribute("type"), "password");
  await app.publish();
  assert.doesNotMatch(await app.page.locator("body").innerText(), /hunter/);
  assert.ok((await app.sql("SELECT label FROM leaders")).includes('"Ada (***)"'));

  await app.click("Share");
  for (const shared of [unpacked(await link(app)), await downloaded(app, "Download the scenario")]) {
    assert.doesNotMatch(shared, /hunter/);
    assert.match(shared, /SEASON = "Spring"/);
  }
  await app.page.getByLabel("The value of SEASON").check();
  assert.match(unpacked(await link(app)), /hunter2-secret/);

  await app.page.reload();
  await app.openDrawer("Environment");
  assert.ok((await app.sql("SELECT label FROM leaders")).includes('"Ada (***)"'));
  await app.click("Show SEASON");
  await app.sees("Ada (hunter2-secret)");
});

pageTest("a typed value is shown until it is hidden, and left out too", async (app) => {
  await app.openDrawer("Environment");
  await app.fill("Value of SEASON", "typed-secret");
  await app.sees("typed-secret");
  await app.click("Hide SEASON");
  assert.doesNotMatch(await app.page.locator("body").innerText(), /typed-secret/);
  await app.click("Share");
  assert.doesNotMatch(unpacked(await link(app)), /typed-secret/);
});

pageTest("markup in a link's title, names, cells and logs stays text", async (app) => {
  await app.page.goto(app.page.url() + hashOf(fixture("markup.toml")));
  await app.page.locator(".title", { hasText: markup }).waitFor();
  for (const tab of ["Console", "Data", "Clients"]) {
    await app.tab(tab);
    await app.sees(markup);
  }
  await app.click("Open");
  await app.page.getByRole("dialog").getByText(markup).waitFor();
  assert.equal(await app.page.locator('img[src="x"]').count(), 0);
});
