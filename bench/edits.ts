// From an edit to the verdict on publishing it.

import { Timeline } from "../static/api/session.ts";
import type { Source } from "../static/api/types.ts";
import { type Started, call, expect, medianOf, milliseconds, report, start } from "./harness.ts";
import { game } from "./modules.ts";

const [ROWS, TIMED_EDITS, EDITS] = [10_000, 21, 1_000];

interface Opened extends Started {
  opening: number;
  tryEdit: (edited: Source) => Promise<void>;
}

async function open(source: Source): Promise<Opened> {
  const started = await start();
  const session = new Timeline(started.engine);
  const opening = await milliseconds(async () => {
    await session.define("running", source);
    await expect("Created", session.play({ publish: "running" }));
  });
  await call(session, "stock_0", "rare", ROWS);
  await expect("Ok", session.play({ subscribe: "SELECT * FROM shelves_0" }));
  const tryEdit = async (edited: Source): Promise<void> => {
    await session.define("edited", edited);
    await expect("UpdatePerformed", session.dryRun({ publish: "edited" }));
  };
  return { ...started, opening, tryEdit };
}

export async function measure(): Promise<void> {
  for (const [lines, files, bound] of [[2_000, 1, 50], [20_000, 60, 250]] as const) {
    const size = `${lines.toLocaleString("en")} lines`;
    const { opening, tryEdit } = await open(game(lines, files, 0));
    report(`open ${size} in a new engine`, opening, "ms", 2_000);
    const edits = Array.from({ length: TIMED_EDITS }, (_, edit) => game(lines, files, edit + 1));
    const time = await medianOf(TIMED_EDITS, (edit) => tryEdit(edits[edit] ?? ""));
    report(`edit to verdict, ${size} and 10,000 rows`, time, "ms", bound);
  }

  const opened = await open(game(2_000, 1, 0));
  let settled = 0;
  for (let edit = 1; edit <= EDITS; edit++) {
    await opened.tryEdit(game(2_000, 1, edit));
    if (edit === EDITS / 10) settled = opened.megabytes();
  }
  report("memory after 100 edits", settled, "MB");
  report("memory after 1,000 edits", opened.megabytes(), "MB", settled * 1.1);
}
