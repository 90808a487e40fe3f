// What a visitor has to download.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { site } from "./site.ts";

/** A ceiling just above today's size, so that it does not grow unnoticed. The aim, which it misses, is in docs/performance.md. */
const MOST_BYTES = 2_860_000;

test("the code that every visit loads is 2.86 MB gzipped or less", (context) => {
  const files = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((file) => /(\.css|\.js|_bg\.wasm)$/.test(file));
  assert.ok(files.includes("worker_bg.wasm"));
  let total = 0;
  for (const file of files) {
    const { length } = gzipSync(readFileSync(join(site, file)), { level: 9 });
    context.diagnostic(`${file}: ${String(length)} bytes`);
    total += length;
  }
  assert.ok(total <= MOST_BYTES, `it is ${String(total)} bytes`);
});
