// The JavaScript API, as the npm package gives it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { example, manualExample, rehearse, root } from "./files.ts";
import { browserTest, serve } from "./harness.ts";
import { NAME, Session, inProject, installed, project, run, runScript } from "./installed.ts";
import { site } from "./site.ts";

const CORE_FAILURES = {
  "view-over-budget": "Views evaluation did not complete successfully during database update: BudgetExceeded",
  "env-key-removed": "view evaluation failed during environment publication",
  "view-drift": "RemoveView: view `podium` not found in database",
};

test("run gives the three core failures, each step with its time", async () => {
  for (const [name, message] of Object.entries(CORE_FAILURES)) {
    const outcomes = await run(example(name));
    const failure = outcomes.find(({ result }) => result === "ErrorExecutingMigration");
    assert.ok(failure?.errors?.join().includes(message), JSON.stringify(outcomes));
    assert.equal(failure?.diagnoses?.[0]?.severity, "error");
    assert.ok(outcomes.every(({ micros, play_micros }) => 0 < play_micros && play_micros <= micros));
  }
});

test("run gives what the command line prints", async () => {
  const printed = JSON.parse(rehearse(root, "run", "static/examples/env-key-removed.toml", "--json")) as object[];
  const untimed = (outcome: object): object => ({ ...outcome, micros: 0, play_micros: 0 });
  assert.deepEqual((await run(example("env-key-removed"))).map(untimed), printed.map(untimed));
});

test("a session plays, tries and rewinds, and a mistake does not end it", async () => {
  const session = new Session();
  const ids = async (): Promise<string[] | undefined> => (await session.dryRun({ sql: "SELECT * FROM item" })).rows?.flat();
  await session.define("v1", "#[spacetimedb::table(accessor = item)] struct Item { id: u32 }");
  await Promise.all([session.play({ publish: "v1" }), session.play({ import: "item", data: "id\n7" })]);
  assert.equal((await session.dryRun({ sql: "DELETE FROM item" })).result, "Ok");
  await assert.rejects(session.play({ pubish: "v1" } as never), /unknown field `pubish`/);
  await assert.rejects(run("steps = ["), /line 1/);
  await assert.rejects(run("# \ud800\nsteps = 1"), /line 2/);
  assert.deepEqual(await ids(), ["7"]);
  await session.rewind(1);
  assert.equal(await ids(), undefined);
  await session.close();
  await assert.rejects(ids(), /closed/);
});

test("a malformed argument rejects with its cause, and the calls around it are answered", async () => {
  const session = new Session();
  const cyclic: Record<string, unknown> = {};
  cyclic.env = cyclic;
  const mistakes: [unknown, RegExp][] = [
    [undefined, /expected a step/],
    [null, /expected a step/],
    ["v1", /expected a step/],
    [{ publish: "v1", brake_clients: true }, /unknown field `brake_clients`/],
    [{ publish: "v1", unset_env: "KEY" }, /expected a sequence/],
    [{ budget: -1 }, /integer `-1`/],
    [{ budget: 1.5 }, /floating point `1.5`/],
    [{ budget: 1e30 }, /more than 64 bits/],
    [{ sql: () => "" }, /cannot hold a function/],
    [cyclic, /./],
  ];
  const refusals = (["play", "dryRun", "check"] as const).flatMap((call) =>
    mistakes.map(([step, cause]) => assert.rejects(session[call](step as never), cause)),
  );
  await assert.rejects(session.define("v1", 7 as never), /the text of lib.rs/);
  assert.equal((await session.play({ budget: 1, expect: undefined })).result, "Ok");
  await Promise.all(refusals);
});

test("a budget above 2^53 is taken, and outcomes are plain data", async () => {
  const session = new Session();
  await session.define("v1", `#[spacetimedb::table(accessor = item, public)] struct Item { id: u32 }
    #[spacetimedb::reducer] fn add(ctx: &spacetimedb::ReducerContext) { spacetimedb::Table::insert(&ctx.db.item(), Item { id: 7 }); }`);
  assert.equal((await session.play({ budget: 1e19 })).result, "Ok");
  assert.equal((await session.play({ publish: "v1" })).result, "Created");
  await session.play({ subscribe: "SELECT * FROM item", as: "__proto__" });
  const outcome = await session.play({ call: "add" });
  assert.deepEqual(outcome, JSON.parse(JSON.stringify(outcome)));
  assert.deepEqual(Object.entries(outcome.sent ?? {}), [["__proto__", { item: { insert: [["7"]], delete: [] } }]]);
  assert.equal(typeof outcome.fuel?.[0]?.[1], "number");
});

test("a script that imports it by name type-checks, runs and exits", () => {
  const script = `import { run } from "${NAME}";\nconst [outcome] = await run("steps = [{ budget = 1 }]");\nconsole.log(outcome.result);\n`;
  writeFileSync(join(project, "use.js"), `${script}// @ts-expect-error\noutcome.reslt;`);
  inProject(join(root, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--allowJs", "--checkJs", "--module", "nodenext", "use.js");
  assert.equal(inProject(process.execPath, "use.js"), "Ok\n");
});

test("the script in the manual and in the package's README runs", () => {
  const deployedSource = "#[spacetimedb::table(accessor = player)] struct Player { id: u32 }";
  const given = { scenarioToml: example("view-drift"), deployedSource, nextSource: deployedSource.replace("player", "player, public") };
  for (const page of ["javascript.md", "../static/api/README.md"]) {
    assert.deepEqual(runScript(manualExample(page, "js"), given, "[outcomes[0].result, verdict]"), ["Created", "will_pass"]);
  }
});

test("the site and the package carry the licences of what is built into them", () => {
  const [ofSite = "", ofPackage = ""] = [site, installed].map((folder) => readFileSync(join(folder, "NOTICES.txt"), "utf8"));
  for (const notices of [ofSite, ofPackage]) {
    for (const part of [/^sqlparser \d/m, /^smol-toml \d/m, /^Mozilla Public License/m]) assert.match(notices, part);
    assert.doesNotMatch(notices, /^(clap|playwright-core|ts-rs) \d/m);
  }
  assert.match(ofSite, /^@codemirror\/view \d/m);
  assert.doesNotMatch(ofPackage, /codemirror/);
});

browserTest("in a browser it runs, and gives the element", async (page) => {
  await page.goto(await serve(project));
  const results = await page.evaluate(`(async (toml) => {
    const { RehearsalPlayground, run } = await import("./node_modules/${NAME}/index.js");
    customElements.define("rehearsal-playground", RehearsalPlayground);
    document.body.append(Object.assign(new RehearsalPlayground(), { textContent: toml }));
    return (await run(toml)).map(({ result }) => result);
  })(${JSON.stringify(example("env-key-removed"))})`);
  assert.deepEqual(results, ["Created", "Ok", "ErrorExecutingMigration"]);
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByText(CORE_FAILURES["env-key-removed"]).first().waitFor();
});
