// The programs in the manual of release 0.1.0 still run. Only the placeholders in them are filled in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "./embeds.ts";
import { fixture, folderWith, root } from "./files.ts";
import { browserTest, serve } from "./harness.ts";
import { NAME, project, runScript } from "./installed.ts";
import { site } from "./site.ts";

const ITEM = "#[spacetimedb::table(accessor = player)] struct Player { id: u32 }";
const ROLLBACK = ["Created", "Ok", "Ok", "ErrorExecutingMigration"];

const released = (name: string): string => readFileSync(join(root, "tests-wasm/released", name), "utf8");
const hosted = async (name: string): Promise<string> => released(name).replace("https://example.com/rehearsal/", await serve(site));

test("the manual's script", () => {
  const given = { scenarioToml: released("scenarios.toml"), source: ITEM };
  assert.deepEqual(runScript(released("ci.js"), given, "[outcomes.map((it) => it.result), result]"), [ROLLBACK, "Created"]);
});

test("the script in the package's README", () => {
  const given = { scenarioToml: released("data.toml"), deployedSource: ITEM, nextSource: ITEM.replace("u32", "u32, stars: u8") };
  assert.deepEqual(runScript(released("package-readme.js"), given, "[outcomes.at(-1).result, result, errors, diagnoses[0].code]"), [
    "ErrorExecutingMigration",
    "AutoMigrateError",
    ["Adding a column stars to table player requires a default value annotation"],
    "column-needs-default",
  ]);
});

browserTest("the page with two embeds", async (page) => {
  await page.goto(await serve(folderWith({ "index.html": await hosted("embed.html"), "over-budget.toml": released("scenarios.toml") })));
  assert.deepEqual(await run(page.locator("rehearsal-playground").first()), ROLLBACK);
  assert.deepEqual(await run(page.locator("rehearsal-playground").last()), ["Created", "Ok"]);
});

browserTest("the embed in Markdown", async (page) => {
  const markdown = (await hosted("embed.md")).replace("// the module", ITEM);
  const book = folderWith({ "src/SUMMARY.md": "- [Embed](embed.md)", "src/embed.md": markdown });
  execFileSync("mdbook", ["build"], { cwd: book, stdio: "pipe" });
  await page.goto(await serve(join(book, "book")));
  assert.deepEqual(await run(page.locator("rehearsal-playground")), ["Created"]);
});

browserTest("the iframe, with a link that the release made", async (page) => {
  const html = (await hosted("iframe.html")).replace("#v=1&s=...", fixture("format-1.link").trim());
  await page.goto(await serve(folderWith({ "index.html": html })));
  assert.equal((await run(page.frameLocator("iframe").locator("rehearsal-playground")))[0], "Created");
});

browserTest("the element from the package", async (page) => {
  const imports = JSON.stringify({ imports: { [NAME]: `./node_modules/${NAME}/index.js` } });
  writeFileSync(join(project, "scenario.toml"), released("scenarios.toml"));
  writeFileSync(join(project, "element.html"), `<script type="importmap">${imports}</script>
    <script type="module">${released("element.js")}</script><rehearsal-playground src="scenario.toml"></rehearsal-playground>`);
  await page.goto(`${await serve(project)}element.html`);
  await page.getByText("A view that panics").waitFor();
  assert.deepEqual(await run(page.locator("rehearsal-playground")), ROLLBACK);
});
