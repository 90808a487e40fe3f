// Plays steps on the npm package's engine, in Chromium.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import type * as Package from "../static/api/index.ts";
import type { Outcome, Source, Step } from "../static/api/types.ts";

const path = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
/** No request goes there: each is answered from pkg/. */
const ORIGIN = "http://rehearsal.test/";

export async function playInChromium(modules: Record<string, Source>, steps: Step[]): Promise<Outcome[]> {
  const executablePath = execFileSync(process.execPath, [path("tests-wasm/browser/find-browser.mjs"), "chromium"], { encoding: "utf8" });
  const browser = await chromium.launch({ executablePath: executablePath.trim() });
  const context = await browser.newContext();
  await context.route(`${ORIGIN}**`, (route) => {
    const file = route.request().url().slice(ORIGIN.length);
    return route.fulfill(file ? { path: path(`pkg/${file}`) } : { contentType: "text/html", body: "" });
  });
  const page = await context.newPage();
  await page.goto(ORIGIN);
  const outcomes = await page.evaluate(
    async ([url, modules, steps]) => {
      const session = new ((await import(url)) as typeof Package).Session();
      for (const [name, source] of Object.entries(modules)) await session.define(name, source);
      return Promise.all(steps.map((step) => session.play(step)));
    },
    [`${ORIGIN}index.js`, modules, steps] as const,
  );
  await browser.close();
  return outcomes;
}
