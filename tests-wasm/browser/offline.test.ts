import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { writeHash } from "../../static/keep/link.ts";
import { type Language, filesFor } from "../../static/worker/engines.ts";
import { example, folderWith, root, shows } from "./files.ts";
import { browserTest, serve, wide } from "./harness.ts";
import { site } from "./site.ts";
import { Playground } from "./playground.ts";

const withServiceWorker = { ...wide, serviceWorkers: "allow" } as const;

/** Visits a copy of the site until it has been cached, and gives the copy's folder. */
async function visit(page: Page, hash = "", language: Language = "rust"): Promise<string> {
  const folder = folderWith();
  cpSync(site, folder, { recursive: true });
  await page.goto(await serve(folder) + hash);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.evaluate(async (files) => {
    for (const file of files) while (!(await caches.match(file))) await new Promise((later) => setTimeout(later, 50));
  }, filesFor(language));
  return folder;
}

function deploy(folder: string, version: number): void {
  appendFileSync(join(folder, "page.js"), `;globalThis.deploy = ${String(version)};`);
  execFileSync(process.execPath, ["--import", "tsx", "scripts/offline.ts", folder], { cwd: root });
}

browserTest("after one visit the page works without its server", async (page) => {
  const folder = await visit(page);
  for (const file of readdirSync(folder)) rmSync(join(folder, file), { recursive: true });
  await page.context().setOffline(true);
  await page.reload();
  const app = new Playground(page);
  await app.edit("p.wins * 100,", "p.wins * 100 / p.games,");
  assert.match(await app.verdict(), /roll back/i);
}, withServiceWorker);

browserTest("after one visit in TypeScript the page works without its server, and has kept nothing of Rust's", async (page) => {
  const folder = await visit(page, await writeHash(example("typescript-view-throws")), "typescript");
  const app = new Playground(page);
  await app.edit("everyone has played", "nobody is new");
  await app.verdict();
  for (const file of readdirSync(folder)) rmSync(join(folder, file), { recursive: true });
  await page.context().setOffline(true);
  await page.reload();
  await app.publish();
  await app.sees("nobody is new");
  assert.equal(await page.evaluate(async () => (await caches.match("worker_bg.wasm")) ?? (await caches.match("worker_ts.rust.wasm"))), undefined);
}, withServiceWorker);

browserTest("a new deploy replaces the cached one, on request or at the next reload", async (page) => {
  const [folder, app] = [await visit(page), new Playground(page)];
  await app.paste("// mine");
  for (const [version, takeOver] of [[2, () => app.click("Reload")], [3, () => page.reload()]] as const) {
    deploy(folder, version);
    await page.reload();
    await page.getByText("A new version of Rehearsal is ready.").waitFor();
    assert.notEqual(await page.evaluate("globalThis.deploy"), version);
    await takeOver();
    await page.waitForFunction(`globalThis.deploy === ${String(version)}`);
    await shows(app, "// mine");
    assert.equal(await page.evaluate(async () => (await caches.keys()).length), 1);
    assert.ok(await page.evaluate(async () => (await caches.match("worker_bg.rest.wasm"))?.ok));
  }
}, withServiceWorker);

browserTest("a deploy that is half uploaded is not taken", async (page) => {
  const folder = await visit(page);
  deploy(folder, 2);
  appendFileSync(join(folder, "worker.js"), "// of another deploy");
  const state = await page.evaluate(async () => {
    const { installing } = (await (await navigator.serviceWorker.ready).update()) as unknown as ServiceWorkerRegistration;
    if (installing) await new Promise((changed) => installing.addEventListener("statechange", changed));
    return installing?.state;
  });
  assert.equal(state, "redundant");
  await page.reload();
  assert.equal(await page.evaluate("globalThis.deploy"), undefined);
}, withServiceWorker);
