// How time and memory grow with the number of rows.

import { Timeline } from "../static/api/session.ts";
import { call, expect, medianOf, milliseconds, report, start } from "./harness.ts";
import { LEAGUE } from "./modules.ts";

const ROLLBACKS = 501;

const WITH_FAILURE = `${LEAGUE}
#[spacetimedb::reducer]
pub fn delete_and_fail(ctx: &ReducerContext) -> Result<(), String> {
    ctx.db.player().id().delete(7);
    Err("rolled back".into())
}`;

async function withRows(rows: number): Promise<Record<"inserting" | "megabytes" | "rollback", number>> {
  const started = await start();
  const session = new Timeline(started.engine);
  await session.define("league", WITH_FAILURE);
  await expect("Created", session.play({ publish: "league" }));
  await session.play({ work_cap: 10_000_000_000 });
  const inserting = await milliseconds(() => call(session, "seed", rows));
  const megabytes = started.megabytes();
  const rollback = await medianOf(ROLLBACKS, () => expect("Failed", session.dryRun({ call: "delete_and_fail" })));
  return { inserting, megabytes, rollback: rollback * 1000 };
}

export async function measure(): Promise<void> {
  const [small, medium, large] = [await withRows(1_000), await withRows(100_000), await withRows(1_000_000)];
  const growth = (10 * Math.log(1_000_000)) / Math.log(100_000);
  report("snapshot, change and roll back, 1,000 rows", small.rollback, "µs");
  report("snapshot, change and roll back, 1,000,000 rows", large.rollback, "µs", small.rollback * 1.5);
  report("insert 100,000 rows in a new engine", medium.inserting, "ms");
  report("insert 1,000,000 rows in a new engine", large.inserting, "ms", medium.inserting * growth);
  report("memory, 100,000 rows", medium.megabytes, "MB");
  report("memory, 1,000,000 rows", large.megabytes, "MB", Math.min(500, medium.megabytes * growth));
}
