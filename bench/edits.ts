// From an edit to the verdict on publishing it.

import { Engine, type Forecast, median, report } from "./harness.ts";
import { game } from "./modules.ts";

const [ROWS, TIMED_EDITS, SETTLING_EDITS, EDITS] = [10_000, 11, 100, 1_000];

interface Opened {
  engine: Engine;
  opening: Forecast;
  tryEdit: () => Forecast;
}

/** Publishes a game, fills a table, and reads the view that each edit changes. */
async function open(lines: number, files: number, rows: number): Promise<Opened> {
  const engine = await Engine.start();
  let edits = 0;
  const source = game(lines, files, edits);
  const opening = engine.dryRun("Created", { publish: "opened" }, source);
  engine.create(source);
  engine.call("stock_0", "rare", rows);
  engine.play("Ok", { subscribe: "SELECT * FROM shelves_0" });
  const tryEdit = (): Forecast => engine.dryRun("UpdatePerformed", { publish: "edited" }, game(lines, files, ++edits));
  return { engine, opening, tryEdit };
}

async function timeEdits(lines: number, files: number, bound: number): Promise<void> {
  const size = `${lines.toLocaleString("en")} lines`;
  const { opening, tryEdit } = await open(lines, files, ROWS);
  report(`open ${size} in a new engine, to the verdict`, opening.verdict, "ms", 2_000);
  report("  and to its diagnoses", opening.diagnoses, "ms");
  const forecasts = Array.from({ length: TIMED_EDITS }, tryEdit);
  report(`edit to verdict, ${size} and 10,000 rows`, median(forecasts.map((it) => it.verdict)), "ms", bound);
  report("  and to its diagnoses", median(forecasts.map((it) => it.diagnoses)), "ms");
}

export async function measureTime(): Promise<void> {
  await timeEdits(2_000, 1, 50);
  await timeEdits(20_000, 60, 250);
}

export async function measureMemory(): Promise<void> {
  const { engine, tryEdit } = await open(500, 1, 100);
  Array.from({ length: SETTLING_EDITS }, tryEdit);
  const settled = engine.megabytes;
  Array.from({ length: EDITS - SETTLING_EDITS }, tryEdit);
  report("memory after 100 edits of 500 lines", settled, "MB");
  report("memory after 1,000 edits", engine.megabytes, "MB", settled * 1.1);
}
