// One binary on the real host, on the command line and in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "smol-toml";
import type { Outcome, Step } from "../static/api/types.ts";
import { playInChromium } from "./chromium.ts";
import { median, report } from "./harness.ts";

const [ROWS, PRIMES_BELOW, ROUNDS] = [1_000_000, 5_000_000, 5];
const path = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
const json = (command: string, ...args: string[]): unknown => JSON.parse(execFileSync(command, args, { encoding: "utf8" }));

interface Recorded extends Outcome {
  info: { micros: number; fuel?: Outcome["fuel"] };
}

/** A view is run once for each argument. */
const reads = (view: string, first: number): Step[] => Array.from({ length: ROUNDS }, (_, round) => ({ sql: `SELECT * FROM ${view}(${String(first + round)})` }));
const steps: Step[] = [
  { publish: "v1" },
  ...reads("compute", PRIMES_BELOW),
  { call: "seed", args: `[${String(ROWS)}]` },
  ...reads("scan", 0),
  { sql: "SELECT * FROM spin" },
];

export async function measure(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "rehearsal-"));
  const [source, compiled] = [join(folder, "views.toml"), join(folder, "out", folder.split(/[\\/]/).at(-1) ?? "", "views.toml")];
  writeFileSync(source, stringify({ steps, modules: { v1: readFileSync(path("bench/modules/compiled.rs"), "utf8") } }));
  const host = json(path("tools/reference/record"), "--print", "--compiled", join(folder, "out"), source) as Recorded[];
  const native = json(path("target/release/rehearse"), "run", compiled, "--json", "--timings") as Outcome[];
  const chromium = await playInChromium({ v1: { "module.wasm": readFileSync(compiled.replace(/toml$/, "v1.wasm"), "base64") } }, steps);
  rmSync(folder, { recursive: true });

  const said = ({ result, rows }: Outcome): unknown => [result, rows];
  const spent = ({ fuel }: Pick<Outcome, "fuel">): number => fuel?.[0]?.[1] ?? 0;
  for (const own of [native, chromium]) assert.deepEqual(own.map(said), host.map(said));
  assert.deepEqual(chromium.map(spent), native.map(spent));
  // The server gives rows with equal keys in an order of its own, which moves a scan's fuel a little.
  const misses = host.map(({ info }, step) => Math.abs(spent(info) - spent(native[step] ?? {})) / (spent(info) || 1));
  report("fuel, at its furthest from the host's", Math.max(...misses) * 1e6, "in a million", 100);
  const times = (view: string, micros: number[]): number[] => micros.filter((_, step) => steps[step]?.sql?.includes(view)).map((it) => it / 1000);
  const bounds = { compute: [1.2, 2], scan: [1, Infinity], spin: [Infinity, Infinity] } as const;
  for (const [view, [natively, inChromium]] of Object.entries(bounds)) {
    const peer = median(times(view, host.map(({ info }) => info.micros)));
    const [onCommandLine, inBrowser] = [native, chromium].map((own) => times(view, own.map((it) => it.play_micros))) as [number[], number[]];
    report(`${view}, on the real host`, peer, "ms");
    report("  natively", median(onCommandLine), "ms", peer * natively);
    report("  in Chromium", median(inBrowser), "ms", peer * inChromium);
    report("  in Chromium, the first time", inBrowser[0] ?? NaN, "ms");
  }
}
