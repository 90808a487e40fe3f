// Compiled modules, in the page and in the package.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drop, open, openScenario, root } from "./files.ts";
import { browserTest, missing, pageTest, serve } from "./harness.ts";
import { Session, installed } from "./installed.ts";

const BINARY = join(root, "static/examples/production-size.wasm");
const SOURCE = readFileSync(join(root, "static/examples/production-size/src/lib.rs"), "utf8");
const MISUSER = readFileSync(join(root, "conformance/binaries/misused-host.toml"), "utf8").split("[modules]")[1] ?? "";

pageTest("a dropped binary is deployed, kept, and published over from source", async (app) => {
  const fetched: string[] = [];
  app.page.context().on("request", (request) => fetched.push(request.url()));
  await app.verdict();
  assert.ok(!fetched.some((url) => url.endsWith("meter.wasm")));

  await drop(app, BINARY);
  await app.click(/^The deployed one/);
  await app.sees("Created");
  await app.page.getByText(/A compiled module of \d+ kB/).waitFor();
  assert.equal(fetched.filter((url) => url.endsWith("meter.wasm")).length, 1);

  await app.click("Write source instead");
  await app.paste(SOURCE.replace("score: u32,\n}", "score: u32,\n    wins: u32,\n}"));
  assert.equal(await app.verdict(), "Will be refused");
  await app.page.reload();
  assert.equal(await app.verdict(), "Will be refused");
});

pageTest("a binary that cannot be prepared gets no verdict", async (app) => {
  missing.add("meter.wasm");
  await open(app, "game.wasm", readFileSync(BINARY));
  await app.click(/^The next one/);
  assert.equal(await app.verdict(), "Cannot tell");
  await app.sees(/meter\.wasm, which could not be loaded/);
});

pageTest("Stop ends a binary that spins", async (app) => {
  await openScenario(app, `steps = [{ publish = "v1" }, { budget = 9_000_000_000_000 }, { call = "spins" }]\n[modules]${MISUSER}`);
  await app.verdictBar.getByText(/spins has spent .* fuel/).waitFor();
  await app.click("Stop");
  await app.page.getByText("Step 3 was stopped").waitFor();
});

pageTest("the example's view exhausts the server's whole budget at production size", async (app) => {
  app.page.setDefaultTimeout(400_000);
  await app.openExample("A view that only production can break");
  await app.sees(/used up its budget of 120,000,000,000 fuel/);
  await app.sees(/leaderboard::rank_among/);
});

test("the package takes a binary's bytes, and says that it ran them", async () => {
  const session = new Session();
  await session.define("source", SOURCE);
  await session.define("built", readFileSync(BINARY));
  await session.play({ publish: "source" });
  const { verdict, ran } = await session.check({ publish: "built" });
  assert.deepEqual([verdict, ran], ["will_pass", "binary"]);
  await session.close();
});

browserTest("the package runs a binary in a browser", async (page) => {
  const url = await serve(installed);
  await page.goto(`${url}README.md`);
  const logs = await page.evaluate(async ([url, modules]) => {
    const { run } = (await import(`${url}index.js`)) as { run(toml: string): Promise<{ logs?: string[] }[]> };
    return (await run(`steps = [{ publish = "v1" }, { call = "counts" }]\n[modules]${modules}`))[1]?.logs;
  }, [url, MISUSER] as const);
  assert.deepEqual(logs, ["Info: 12"]);
});
