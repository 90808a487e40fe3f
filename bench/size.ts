// What a visitor downloads.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DIST, report } from "./harness.ts";

const kilobytes = (name: string): number => gzipSync(readFileSync(new URL(name, DIST)), { level: 9 }).length / 1000;

export function measure(): void {
  const code = readdirSync(DIST).filter((name) => /(_bg\.wasm|^(app|page|worker).*\.js|\.css|^index\.html)$/.test(name));
  const together = (...names: string[]): number => names.reduce((sum, name) => sum + kilobytes(name), 0);
  for (const name of code.filter((name) => kilobytes(name) > 50)) report(`${name}, gzipped`, kilobytes(name), "kB");
  report("all that the first verdict needs, gzipped", together(...code), "kB", 1_500);
  report("of that, what the editor needs to take typing", together(...code.filter((name) => !name.startsWith("worker"))), "kB", 550);
  report("the rest of the engine, gzipped", together("worker_rest.wasm", "worker_rust.wasm"), "kB");
  report("what TypeScript adds, gzipped", together("worker_typescript.wasm", "syntax.wasm", "quickjs.wasm", "sdk.json"), "kB");
  report("what the first binary adds, gzipped", kilobytes("meter.wasm"), "kB");
  report("an embed until it is used, gzipped", kilobytes("embed.js"), "kB", 10);
}
