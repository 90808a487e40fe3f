// What a visitor has to download.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { browserTest, serve } from "./harness.ts";
import { Playground } from "./playground.ts";
import { site } from "./site.ts";

/** A ceiling just above today's size, so that it does not grow unnoticed. The aim, which it misses, is in docs/performance.md. */
const MOST_BYTES = 2_030_000;

browserTest("the first verdict takes 2.03 MB gzipped or less", async (page, context) => {
  const files = new Set<string>();
  page.context().on("request", (request) => files.add(basename(request.url())));
  await page.goto(await serve(site));
  assert.equal(await new Playground(page).verdict(), "Nothing to publish");
  assert.ok(files.has("worker_bg.wasm"));
  let total = 0;
  for (const file of [...files].filter((file) => file.includes("."))) {
    const { length } = gzipSync(readFileSync(join(site, file)), { level: 9 });
    context.diagnostic(`${file}: ${String(length)} bytes`);
    total += length;
  }
  assert.ok(total <= MOST_BYTES, `it is ${String(total)} bytes, of ${[...files].join()}`);
});
