import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";
import { results, run } from "./embeds.ts";
import { example, fixture, folderWith, manualExample, markup, root, shows } from "./files.ts";
import { browserTest, missing, narrow, pageTest, serve } from "./harness.ts";
import { site } from "./site.ts";
import { Playground } from "./playground.ts";

const inline = (toml: string): string => `<rehearsal-playground><script type="text/toml">${toml}</script></rehearsal-playground>`;

/** Opens a page on another origin than Rehearsal's, whose server sends no CORS headers, and gives its embeds. */
async function host(page: Page, body: string): Promise<Locator> {
  const html = `<!doctype html><meta charset="utf-8"><script src="${await serve(site)}embed.js"></script>${body}`;
  await page.goto(await serve(folderWith({ "index.html": html, "drift.toml": example("view-drift") })));
  return page.locator("rehearsal-playground");
}

test("an embed costs at most 10 kB until it is used", () => {
  assert.ok(gzipSync(readFileSync(join(site, "embed.js"))).length <= 10_000);
});

browserTest("embeds from another origin show code first, and then share one worker", async (page) => {
  const requested: string[] = [];
  page.context().on("request", (request) => requested.push(request.url().split("/").pop() ?? ""));
  const embeds = await host(page, `${inline(example("env-key-removed"))}<rehearsal-playground src="drift.toml"></rehearsal-playground>`);
  await embeds.last().locator(".keyword").first().waitFor();
  assert.match(await embeds.first().getByRole("textbox").inputValue(), /-> Option<Banner>/);
  assert.deepEqual(requested.filter((file) => file && file !== "favicon.ico"), ["embed.js", "drift.toml"]);

  assert.deepEqual(await run(embeds.first()), ["Created", "Ok", "ErrorExecutingMigration"]);
  assert.ok((await run(embeds.last())).includes("ErrorExecutingMigration"));
  assert.equal(page.workers().length, 1);
});

browserTest("the manual's page runs", async (page) => {
  const html = manualExample("embedding.md", "html").replace("https://example.com/rehearsal/", await serve(site));
  await page.goto(await serve(folderWith({ "index.html": html, "over-budget.toml": example("view-over-budget") })));
  const embeds = page.locator("rehearsal-playground");
  assert.ok((await run(embeds.first())).includes("ErrorExecutingMigration"));
  assert.deepEqual(await run(embeds.last()), ["Created", "Ok"]);
});

browserTest("a long scenario of a whole project has no tabs for manifests, and says how it ends", async (page) => {
  const embed = await host(page, inline(`
    steps = [{ publish = "v1" }, { connect = "ada" }, { connect = "bo" }, { publish = "v2" }]
    modules.v1 = { "Cargo.toml" = "[dependencies]", "lib.rs" = "mod more;", "more.rs" = "" }
    modules.v2 = { "Cargo.toml" = "[dependencies]", "lib.rs" = "mod gone;" }`));
  await run(embed);
  assert.deepEqual(await embed.locator(".tabs button").allInnerTexts(), ["v1", "v1/more.rs", "v2"]);
  assert.equal(await embed.getByRole("status").innerText(), "Last step: CompileError");
});

browserTest("an edit or a fix runs again, and the link carries it to the full page", async (page) => {
  const embed = await host(page, inline(example("env-key-removed")));
  await run(embed);
  await embed.getByRole("button", { name: /^Try: / }).first().click();
  assert.equal((await results(embed)).at(-1), "UpdatePerformed");

  await embed.getByRole("button", { name: "Reset" }).click();
  const code = embed.getByRole("textbox");
  await code.fill((await code.inputValue()).replace("unwrap()", 'unwrap_or("Howdy".into())'));
  assert.equal((await results(embed)).at(-1), "UpdatePerformed");
  const [full] = await Promise.all([page.context().waitForEvent("page"), embed.getByRole("link").click()]);
  await shows(new Playground(full), "Howdy");
});

browserTest("the link holds every edit that is made while the engine is still on its way", async (page) => {
  const embed = await host(page, inline(example("env-key-removed")));
  const asked = new Promise((stall) => void page.route("**/relay.html", stall));
  const code = embed.getByRole("textbox");
  const source = await code.inputValue();
  await code.fill(`// first\n${source}`);
  await asked;
  await code.fill(`// "second" \\ ü\n${source}`);
  const [full] = await Promise.all([page.context().waitForEvent("page"), embed.getByRole("link").click()]);
  await shows(new Playground(full), '// "second" \\ ü');
  assert.equal(await embed.getByRole("status").innerText(), "Running…");
});

browserTest("an embed follows the page's width and theme, and keeps its styles apart", async (page) => {
  const style = "<style>body { background: #111; color: #eee; font: 40px cursive } button, pre { display: none }</style>";
  const embed = await host(page, `${style}${inline(example("env-key-removed"))}<p class="frame">outside</p>`);
  await run(embed);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run('rehearsal-playground')");
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), []);
  const looks = await page.locator(".frame").evaluateAll((frames) =>
    frames.map((frame) => getComputedStyle(frame)).map(({ color, fontSize }) => `${color} ${fontSize}`),
  );
  assert.deepEqual(looks.sort(), ["rgb(238, 238, 238) 14px", "rgb(238, 238, 238) 40px"]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), narrow.viewport?.width);
}, narrow);

browserTest("markup in an embed stays text", async (page) => {
  const embed = await host(page, inline(fixture("markup.toml")));
  await run(embed);
  for (const place of ["strong", ".tabs", "td", "samp"]) await embed.locator(place, { hasText: markup }).first().waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

browserTest("an embed says what is wrong, and recovers from a failed download", async (page) => {
  const body = `<rehearsal-playground src="gone.toml"></rehearsal-playground>${["steps = [", "steps = [{ pubish = 1 }]", example("leaderboard")].map(inline).join("")}`;
  const embeds = await host(page, body);
  await embeds.nth(0).getByText("gone.toml could not be loaded").waitFor();
  await embeds.nth(1).getByText("Invalid TOML").waitFor();
  missing.add("worker_bg.wasm").add("worker_ts.wasm");
  await embeds.nth(3).getByRole("button", { name: "Run" }).click();
  await embeds.nth(3).getByText("The engine could not be loaded").waitFor();
  missing.clear();
  assert.equal((await run(embeds.nth(3)))[0], "Created");
  await embeds.nth(2).getByRole("button", { name: "Run" }).click();
  await embeds.nth(2).getByText(/line 1: .*pubish/).waitFor();
});

pageTest("the iframe that Share gives runs on another site", async (app) => {
  await app.click("Share");
  await app.page.getByText("Embed it in a page").click();
  const html = await app.page.getByLabel("Iframe", { exact: true }).inputValue();
  await app.page.goto(await serve(folderWith({ "index.html": html })));
  assert.equal((await run(app.page.frameLocator("iframe").locator("rehearsal-playground")))[0], "Created");
});

browserTest("the error reference, built by mdBook, runs ten embeds on one worker", async (page) => {
  const book = folderWith();
  execFileSync("mdbook", ["build", "--dest-dir", book], { cwd: root, stdio: "pipe" });
  cpSync(site, join(book, "rehearsal"), { recursive: true });
  await page.goto(`${await serve(book)}errors.html`);
  const embeds = page.locator("rehearsal-playground");
  for (let position = 0; position < 10; position += 1) {
    const embed = embeds.nth(position);
    const shown = await run(embed);
    const expected = [...((await embed.textContent()) ?? "").matchAll(/expect = "(\w+)"/g)].map(([, result]) => result ?? "");
    assert.ok(expected.length > 0 && expected.every((result) => shown.includes(result)), `${String(shown)} lacks ${String(expected)}`);
  }
  assert.equal(page.workers().length, 1);
});

browserTest("the place of a diagnosis selects its line", async (page) => {
  const embed = await host(page, inline(example("env-key-removed")));
  await run(embed);
  await embed.getByRole("button", { name: "lib.rs:16" }).click();
  const selected = await embed.getByRole("textbox").evaluate((box: HTMLTextAreaElement) => box.value.slice(box.selectionStart, box.selectionEnd));
  assert.match(selected, /ctx\.env\.MOTD\(\)/);
});
