// What a visitor downloads.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DIST, report } from "./harness.ts";

const kilobytes = (name: string): number => gzipSync(readFileSync(new URL(name, DIST)), { level: 9 }).length / 1000;

export function measure(): void {
  const code = readdirSync(DIST).filter((name) => /(_bg\.wasm|\.js|\.css|\.html)$/.test(name));
  for (const name of code.filter((name) => kilobytes(name) > 50)) report(`${name}, gzipped`, kilobytes(name), "kB");
  report("all code that every visit loads, gzipped", code.reduce((sum, name) => sum + kilobytes(name), 0), "kB", 1_200);
  report("what the first binary adds, gzipped", kilobytes("meter.wasm"), "kB");
  report("an embed until it is used, gzipped", kilobytes("embed.js"), "kB", 10);
}
