// The loop that Rehearsal stands in for: cargo builds an edit, and the real host publishes it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "smol-toml";
import { median, report } from "./harness.ts";
import { game } from "./modules.ts";

const [LINES, ROWS, EDITS] = [2_000, 10_000, 3];
const RECORD = fileURLToPath(new URL("../tools/reference/record", import.meta.url));

interface Recorded {
  result: string;
  info: { micros: number; build_micros: number };
}

export function measure(): void {
  // The recorder keeps what it has built, so each edit must be one that it has never seen.
  const edits = Array.from({ length: EDITS }, (_, edit) => Date.now() + edit);
  const modules = Object.fromEntries([0, ...edits].map((fee) => [fee, game(LINES, 1, fee)]));
  const steps = [
    { publish: "0" },
    { call: "stock_0", args: JSON.stringify(["rare", ROWS]) },
    { subscribe: "SELECT * FROM shelves_0" },
    ...edits.map((fee) => ({ publish: String(fee) })),
  ];
  const folder = mkdtempSync(join(tmpdir(), "rehearsal-"));
  writeFileSync(join(folder, "edits.toml"), stringify({ steps, modules }));
  const printed = execFileSync(RECORD, ["--print", folder], { encoding: "utf8" });
  rmSync(folder, { recursive: true });
  const publishes = (JSON.parse(printed) as Recorded[]).slice(-EDITS);
  assert.ok(publishes.every(({ result }) => result === "UpdatePerformed"), printed);
  report("cargo builds an edit of 2,000 lines", median(publishes.map(({ info }) => info.build_micros / 1000)), "ms");
  report("the real host publishes it, with 10,000 rows", median(publishes.map(({ info }) => info.micros / 1000)), "ms");
}
