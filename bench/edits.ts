// From an edit to the verdict on publishing it.

import type { Source } from "../static/api/types.ts";
import { Engine, median, report } from "./harness.ts";
import { game } from "./modules.ts";

const [ROWS, TIMED_EDITS, SETTLING_EDITS, EDITS] = [10_000, 11, 100, 1_000];

interface Opened {
  engine: Engine;
  /** The milliseconds until the first verdict. */
  opening: number;
  /** Gives a source that the engine has not seen. */
  edit: () => Source;
}

/** Publishes a game, fills a table, and reads the view that each edit changes. */
async function open(lines: number, files: number, rows: number): Promise<Opened> {
  const engine = await Engine.start();
  let edits = 0;
  const source = game(lines, files, edits);
  const opening = engine.forecast("Created", source);
  engine.create(source);
  engine.call("stock_0", "rare", rows);
  engine.play("Ok", { subscribe: "SELECT * FROM shelves_0" });
  return { engine, opening, edit: () => game(lines, files, ++edits) };
}

async function timeEdits(lines: number, files: number, bound: number): Promise<void> {
  const size = `${lines.toLocaleString("en")} lines`;
  const { engine, opening, edit } = await open(lines, files, ROWS);
  const typical = (time: () => number): number => median(Array.from({ length: TIMED_EDITS }, time));
  const publishAlone = (): number => {
    engine.define("edited", edit());
    return engine.dryRun("UpdatePerformed", { publish: "edited" }).play_micros / 1000;
  };
  report(`open ${size} in a new engine, to the verdict`, opening, "ms", 2_000);
  report(`edit to verdict, ${size} and 10,000 rows`, typical(() => engine.forecast("UpdatePerformed", edit())), "ms", bound);
  report("  the publish alone, without the check and the diagnoses", typical(publishAlone), "ms");
}

export async function measureTime(): Promise<void> {
  await timeEdits(2_000, 1, 50);
  await timeEdits(20_000, 60, 250);
}

export async function measureMemory(): Promise<void> {
  const { engine, edit } = await open(500, 1, 100);
  const tryEdit = (): number => engine.forecast("UpdatePerformed", edit());
  Array.from({ length: SETTLING_EDITS }, tryEdit);
  const settled = engine.megabytes;
  Array.from({ length: EDITS - SETTLING_EDITS }, tryEdit);
  report("memory after 100 edits of 500 lines", settled, "MB");
  report("memory after 1,000 edits", engine.megabytes, "MB", settled * 1.1);
}
