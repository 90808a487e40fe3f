// Editing rows by hand, and what a write does to a view.

import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { complains, downloaded, fixture, open, shows } from "./files.ts";
import { pageTest } from "./harness.ts";
import type { Playground } from "./playground.ts";

async function openParty(app: Playground, scenario = fixture("party.toml")): Promise<void> {
  await open(app, "party.toml", scenario);
  await shows(app, "enum Class");
  await app.tab("Data");
  await app.button('"Cy"').waitFor();
}

function cell(app: Playground, row: number, column: number): Locator {
  return app.page.locator(".grid tbody tr").nth(row).locator("td").nth(column);
}

async function typeInto(app: Playground, row: number, column: number, text: string): Promise<void> {
  await cell(app, row, column).getByRole("button").click();
  await cell(app, row, column).getByRole("textbox").fill(text);
}

async function holds(app: Playground, row: number, column: number, text: string): Promise<void> {
  await cell(app, row, column).getByRole("button", { name: text }).waitFor();
}

pageTest("cells and arguments read what an import reads, and an edited row keeps its place", async (app) => {
  await openParty(app);
  const { keyboard } = app.page;
  // Ada's row holds NaN.
  await typeInto(app, 0, 1, "Mage");
  await keyboard.press("Tab");
  await holds(app, 0, 1, "mage");
  await keyboard.press("Enter");
  await app.fill("New joined", "15 Mar 2024");
  await typeInto(app, 0, 3, "hello");
  await app.panel.getByText("Click a cell to edit it").click();
  await holds(app, 0, 3, "hello");
  assert.deepEqual(await app.page.locator(".grid tbody tr").first().locator("td.mono").allInnerTexts(), [
    '"Ada"', "(mage = ())", "2024-03-15T00:00:00+00:00", '(some = "hello")', "NaN",
  ]);

  for (const [column, text, cause] of [[2, "01/02/2024", "write the year first"], [0, "Ada", "the column is unique"]] as const) {
    await typeInto(app, 1, column, text);
    await keyboard.press("Enter");
    await complains(app, cause);
    assert.equal(await cell(app, 1, column).getByRole("textbox").inputValue(), text);
    if (column === 0) await app.assertAccessible();
    await app.click("Discard");
  }
  await app.click("Delete row 2");
  await holds(app, 1, 0, "Cy");

  // The click that leaves the tab saves too.
  await typeInto(app, 1, 4, "7");
  assert.deepEqual(await app.sql("SELECT name FROM hero WHERE luck = 7"), ['"Cy"']);

  await app.fill(/^who:/, `0x${"c2".repeat(32)}`);
  await app.fill(/^class:/, "Bard");
  await app.fill(/^joined:/, "2024-03-15T00:00:00+00:00");
  await app.fill(/^motto:/, "hello");
  await app.click("Call");
  await complains(app, "Bard is not one of");
  await app.fill(/^class:/, "Mage");
  await app.click("Call");
  assert.deepEqual(await app.sql(`SELECT motto FROM hero WHERE name = '${"c2".repeat(32)}'`), ['(some = "hello")']);
});

pageTest("a write that breaks a view says so, and the view's old rows are not shown as current", async (app) => {
  await openParty(app, fixture("party.toml").replace('luckiest" },', 'luckiest" }, { budget = 100000 },'));
  await typeInto(app, 1, 4, "-1");
  await app.page.keyboard.press("Enter");
  await complains(app, "The last step changed nothing, because the view luckiest panics: cursed");

  await app.click("Import rows");
  const heroes = Array.from({ length: 1000 }, (_, number) => `hero ${String(number)},mage,2024-02-01,9`);
  await app.fill(/^Or paste/, ["name,class,joined,luck", ...heroes].join("\n"));
  await app.click("Import 1,000 rows");
  await complains(app, "the view luckiest exhausts the budget");
  await app.click(/^luckiest.*out of date/);
  await app.sees("These rows are out of date");
  await app.assertAccessible();
});

pageTest("an import names its own controls, empties a scheduled table, and shows its rows", async (app) => {
  await openParty(app);
  await app.click("Import rows");
  await app.fill(/^Or paste/, "name,class,joined,luck\nDi,mage,01/02/2024,1");
  await complains(app, 'choose "Day first" or "Month first" under Options');
  await app.fill(/^Or paste/, "name,class,joined,fortune\nDi,mage,2024-02-01,1");
  await complains(app, '"Columns to leave out"');

  await app.page.getByLabel("Into the table").selectOption("timer");
  await app.fill(/^Or paste/, '[{"id": 41, "scheduled_at": {"Interval": "1s"}}]');
  await app.click("Import 1 row");
  await app.page.getByRole("group", { name: "Rows of timer" }).getByText("41").waitFor();
  await app.click("Import rows");
  await app.click("Delete its 1 row now");
  await app.sees("No rows.");
});

pageTest("the edit and the deletion of an imported row are as private as the import", async (app) => {
  await app.tab("Data");
  await app.click("Import rows");
  await app.fill(/^Or paste/, "name,wins,games\nkit@example.com,1,2\nlou@example.com,1,2");
  await app.click("Import 2 rows");
  await holds(app, 4, 0, "lou@");
  await typeInto(app, 3, 1, "77");
  await app.page.keyboard.press("Enter");
  await holds(app, 3, 1, "77");
  await app.click("Delete row 5");
  await app.button(/lou@/).waitFor({ state: "detached" });
  await app.click("Share");
  assert.doesNotMatch(await downloaded(app, "Download the scenario"), /example\.com/);
});
