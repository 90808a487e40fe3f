// What a visitor downloads.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DIST, report } from "./harness.ts";

const PAGE = /^(index\.html|styles\.css|page(-chunk)?\.js|app.*(\.js|_bg\.wasm))$/;
const WORKER = /^worker.*\.js$/;

function kilobytes(...patterns: RegExp[]): number {
  const names = readdirSync(DIST).filter((name) => patterns.some((pattern) => pattern.test(name)));
  return names.reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, DIST)), { level: 9 }).length, 0) / 1000;
}

export function measure(): void {
  report("what the editor needs to take typing, gzipped", kilobytes(PAGE), "kB", 550);
  report("all that the first verdict needs", kilobytes(PAGE, WORKER, /^page-rust-grammar|^worker_bg\.wasm/), "kB", 1_500);
  report("the rest of the page", kilobytes(/^app.*\.rest\./), "kB");
  report("the rest of the engine, for Rust", kilobytes(/^worker_bg\.(rest|rust)\./), "kB");
  report("a link in TypeScript, to its verdict", kilobytes(PAGE, WORKER, /^app.*\.rest\.|^worker_ts\.wasm|^(meter|syntax|quickjs|sdk)\./), "kB");
  report("the rest of the engine, for TypeScript", kilobytes(/^worker_ts\.(rest|typescript)\./), "kB");
  report("what the first binary adds", kilobytes(/^meter\./), "kB");
  report("an embed until it is used", kilobytes(/^embed\.js/), "kB", 10);
}
