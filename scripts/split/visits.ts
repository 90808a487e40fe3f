// First visits to a site whose programs note each function that runs.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, type Page, chromium } from "playwright-core";
import { LEAGUE } from "../../bench/modules.ts";
import { writeHash } from "../../static/keep/link.ts";

/** No request goes there: each is answered from the site's folder. */
const ORIGIN = "http://localhost/";
const [WIDE, NARROW] = [{ width: 1280, height: 800 }, { width: 375, height: 700 }];

/** The notes of the page, and of the engine in each language. */
export type Notes = Record<"page" | "rust" | "typescript", Uint8Array[]>;

/** wasm-bindgen's function gives the exports again when it is called again. */
const takeNotes = (start: string): string => `${start}().then(({ memory, __write_profile: write }) => {
  const [address, room] = [memory.grow(16) << 16, 16 << 16];
  return Array.from(new Uint8Array(memory.buffer, address, write(address, room)));
})`;

const ofPage = async (page: Page): Promise<Uint8Array> => Uint8Array.from(await page.evaluate<number[]>(takeNotes("wasmBindings.default")));

async function inEngine<Answer>(page: Page, script: string): Promise<Answer> {
  const [worker] = page.workers();
  if (!worker) throw new Error("the page has no engine");
  return worker.evaluate<Answer>(script);
}

const ofEngine = async (page: Page): Promise<Uint8Array> => Uint8Array.from(await inEngine<number[]>(page, takeNotes("wasm_bindgen")));

async function verdict(page: Page): Promise<void> {
  await page.locator('.verdict[aria-busy="false"]').waitFor();
}

async function type(page: Page): Promise<void> {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("// a\n", { delay: 200 });
}

/** `engineArrives` holds the engine's download back. */
async function visit(browser: Browser, site: string, { hash = "", viewport = WIDE, engineArrives = Promise.resolve() }): Promise<Page> {
  const context = await browser.newContext({ serviceWorkers: "block", viewport });
  context.setDefaultTimeout(300_000);
  await context.route("**", async (route) => {
    const path = join(site, new URL(route.request().url()).pathname.slice(1) || "index.html");
    if (path.endsWith("worker.js")) await engineArrives;
    await route.fulfill(existsSync(path) ? { path } : { status: 404 });
  });
  const page = await context.newPage();
  await page.goto(ORIGIN + hash);
  return page;
}

/** A call from one part to another is slow, so the loops that bulk work runs in belong with the first. */
async function workInBulk(page: Page): Promise<void> {
  const steps = [{ call: "seed", args: "[3000]" }, { subscribe: "SELECT * FROM totals" }, { call: "spin", args: "[9]" }, { call: "rank", args: "[99]" }];
  const entries = [{ step: { publish: "league" }, source: LEAGUE }, ...steps.map((step) => ({ step, source: null }))];
  const requests = entries.map((play, after) => ({ session: 1, after, question: { play } }));
  await inEngine(page, `${JSON.stringify(requests)}.forEach((data) => dispatchEvent(new MessageEvent("message", { data })))`);
}

export async function visitAll(site: string, executablePath: string): Promise<Notes> {
  const browser = await chromium.launch({ executablePath });
  try {
    const opening = await visit(browser, site, {});
    await verdict(opening);
    await workInBulk(opening);
    const rust = [await ofEngine(opening)];
    await type(opening);
    await verdict(opening);

    let arrive = (): void => undefined;
    const slow = await visit(browser, site, { viewport: NARROW, engineArrives: new Promise<void>((resolve) => (arrive = resolve)) });
    await type(slow);
    arrive();
    await verdict(slow);

    const linked = await visit(browser, site, { hash: await writeHash(readFileSync("static/examples/typescript-view-throws.toml", "utf8")) });
    await linked.waitForURL(ORIGIN);
    await verdict(linked);
    return { page: [await ofPage(opening), await ofPage(slow)], rust, typescript: [await ofEngine(linked)] };
  } finally {
    await browser.close();
  }
}
