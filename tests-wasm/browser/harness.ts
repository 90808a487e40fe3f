// Serves the built site under a sub-path, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type Server, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { type TestContext, after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { type Browser, type BrowserContextOptions, type Page, chromium } from "playwright-core";
import { Playground } from "./playground.ts";
import { site } from "./site.ts";

const subPath = "/some/where/";
const types: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const wide: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };
export const narrow: BrowserContextOptions = { viewport: { width: 375, height: 700 } };

/** Files that the server pretends not to have. */
export const missing = new Set<string>();

let browser: Browser | undefined;
const servers: Server[] = [];

/** Serves a folder as a plain file server does, on an origin of its own, and gives its address. */
export async function serve(folder: string): Promise<string> {
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    const file = path.slice(subPath.length) || "index.html";
    const content = path.startsWith(subPath) && !missing.has(file) ? readFile(join(folder, file)) : Promise.reject();
    content.then(
      (bytes) => response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${String((server.address() as AddressInfo).port)}${subPath}`;
}

export function pathOf(name: "chromium" | "firefox"): string {
  const finder = fileURLToPath(new URL("find-browser.mjs", import.meta.url));
  return execFileSync(process.execPath, [finder, name], { encoding: "utf8" }).trim();
}

after(async () => {
  await browser?.close();
  for (const server of servers) server.close();
});

/** A test on a blank page. It also fails if the page throws, or asks for anything that these tests do not serve. */
export function browserTest(name: string, body: (page: Page, parent: TestContext) => Promise<void>, options = wide): void {
  test(name, async (parent) => {
    browser ??= await chromium.launch({ executablePath: pathOf("chromium"), args: ["--disable-gpu", "--disable-quic"] });
    // The service worker would answer for the files that are missing.
    const context = await browser.newContext({ serviceWorkers: "block", ...options });
    context.setDefaultTimeout(90_000);
    const faults: string[] = [];
    context.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && hostname !== "127.0.0.1") faults.push(`requested ${request.url()}`);
    });
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    // tsx wraps named functions in a helper, also those that are sent to the page.
    await context.addInitScript("globalThis.__name = (named) => named");
    try {
      await body(page, parent);
      assert.deepEqual(faults, []);
    } finally {
      missing.clear();
      await context.close();
    }
  });
}

/** A test on a fresh visit to the site. */
export function pageTest(name: string, body: (app: Playground) => Promise<void>, options = wide): void {
  const visit = async (page: Page): Promise<void> => {
    await page.goto(await serve(site));
    await body(new Playground(page));
  };
  browserTest(name, visit, options);
}

/** Tests that take turns on one visit, so that the engine is loaded once. Each starts by opening its own work. */
export function pageTests(name: string, bodies: Record<string, (app: Playground) => Promise<void>>, options = wide): void {
  const visit = async (page: Page, parent: TestContext): Promise<void> => {
    await page.goto(await serve(site));
    for (const [name, body] of Object.entries(bodies)) {
      await parent.test(name, () => body(new Playground(page)));
      // A dialog that is left open would cover the page for the next test.
      await page.keyboard.press("Escape");
    }
  };
  browserTest(name, visit, options);
}
