// Modules in TypeScript, in the page, in an embed and in the npm package.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { example, link, open, rehearse, root } from "./files.ts";
import { browserTest, pageTests, serve } from "./harness.ts";
import { run } from "./installed.ts";
import { Playground } from "./playground.ts";
import { site } from "./site.ts";

const throwing = "TypeScript: a view throws";

pageTests("TypeScript", {
  async "a view that throws is placed, coloured and mended"(app) {
    await app.openExample(throwing);
    assert.equal(await app.result(), "Rolled back");
    assert.match(await app.serverMessage(), /^Views evaluation did not complete successfully/);
    await app.sees("index.ts:17");
    assert.equal(await app.editor.locator(".tok-keyword").first().innerText(), "import");
    await app.assertAccessible();
    await app.click("Apply: Write `return []` in place of the `throw`");
    assert.equal(await app.verdict(), "Will pass");
    await app.edit("const [first]", "const [first");
    assert.equal(await app.verdict(), "Will not compile");
  },

  async "a new project starts in it"(app) {
    await app.click("Examples");
    await app.click("Start in TypeScript");
    await app.paste("import { schema, t, table } from 'spacetimedb/server';\nexport default schema({ note: table({}, { id: t.u8() }) });");
    assert.equal(await app.publish(), "Published");
    await app.edit("t.u8()", "t.u8(), seen: t.bool()");
    await app.click("Apply: Add `.default(false)` to `seen`");
    assert.match(await app.source(), /t\.bool\(\)\.default\(false\)/);
  },

  async "a file of it opens"(app) {
    await open(app, "index.ts", "import 'left-pad';");
    await app.click(/^The deployed one/);
    await app.sees(/the package left-pad is not installed/);
  },
});

browserTest("a link holds no SDK, and only TypeScript fetches its parts", async (page) => {
  const [app, fetched] = [new Playground(page), [] as string[]];
  page.context().on("request", (request) => fetched.push(request.url()));
  const parts = (): number => fetched.filter((url) => /(quickjs\.wasm|sdk\.json|syntax\.wasm|\.typescript\.wasm)$/.test(url)).length;
  await page.goto(await serve(site));
  await app.openExample("A column gets a wider type");
  await app.result();
  assert.equal(parts(), 0);

  await app.openExample(throwing);
  await app.sees("index.ts:17");
  assert.equal(parts(), 4);
  await app.click("Share");
  const url = await link(app);
  assert.ok(url.length < 2_000);
  await page.goto(url.replace("#", "embed.html#"));
  await app.click("Run");
  await page.getByText("Last step: ErrorExecutingMigration").waitFor();
});

test("the site serves the SDK with its licence", () => {
  const files = JSON.parse(readFileSync(join(site, "sdk.json"), "utf8")) as Record<string, string>;
  assert.equal(files["spacetimedb/LICENSE.txt"], readFileSync(join(root, "node_modules/spacetimedb/LICENSE.txt"), "utf8"));
});

test("each twin has its recorded results on wasm32", async () => {
  const twins = readdirSync(join(root, "conformance/twins")).filter((name) => name.endsWith(".toml"));
  assert.ok(twins.length >= 40);
  const compared = ({ result, steps, rows }: { result: string; steps?: string[]; rows?: string[][] }): unknown => [result, steps, rows?.toSorted()];
  for (const name of twins) {
    const [scenario = "", recording = ""] = [name, name.replace(/toml$/, "expected.json")].map((it) => readFileSync(join(root, "conformance/twins", it), "utf8"));
    assert.deepEqual((await run(scenario)).map(compared), (JSON.parse(recording) as never[]).map(compared), name);
  }
});

test("the package and the command line give the same outcomes, fuel and all", async () => {
  const printed = JSON.parse(rehearse(root, "run", "static/examples/typescript-over-budget.toml", "--json")) as object[];
  const untimed = (outcome: object): object => ({ ...outcome, micros: 0, play_micros: 0 });
  assert.deepEqual((await run(example("typescript-over-budget"))).map(untimed), printed.map(untimed));
});
