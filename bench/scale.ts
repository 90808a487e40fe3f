// How time and memory grow with the number of rows.

import { Engine, median, milliseconds, report } from "./harness.ts";
import { LEAGUE } from "./modules.ts";

const ENGINES = 3;
const ROLLBACKS = 501;

const WITH_FAILURE = `${LEAGUE}
#[spacetimedb::reducer]
pub fn delete_and_fail(ctx: &ReducerContext) -> Result<(), String> {
    ctx.db.player().id().delete(7);
    Err("rolled back".into())
}`;

type Figures = Record<"inserting" | "megabytes" | "rollback", number>;

async function withRows(rows: number): Promise<Figures> {
  const engine = await Engine.start();
  engine.create(WITH_FAILURE);
  engine.play("Ok", { work_cap: 10_000_000_000 });
  const inserting = milliseconds(() => engine.call("seed", rows));
  const rollbacks = Array.from({ length: ROLLBACKS }, () => engine.dryRun("Failed", { call: "delete_and_fail" }).verdict);
  return { inserting, megabytes: engine.megabytes, rollback: median(rollbacks) * 1000 };
}

async function medians(rows: number): Promise<Figures> {
  const runs: Figures[] = [];
  while (runs.length < ENGINES) runs.push(await withRows(rows));
  const of = (figure: keyof Figures): number => median(runs.map((run) => run[figure]));
  return { inserting: of("inserting"), megabytes: of("megabytes"), rollback: of("rollback") };
}

export async function measure(): Promise<void> {
  const [small, medium, large] = [await medians(1_000), await medians(100_000), await medians(1_000_000)];
  const growth = (10 * Math.log(1_000_000)) / Math.log(100_000);
  report("snapshot, change and roll back, 1,000 rows", small.rollback, "µs");
  report("snapshot, change and roll back, 1,000,000 rows", large.rollback, "µs", small.rollback * 1.5);
  report("insert 100,000 rows in a new engine", medium.inserting, "ms");
  report("insert 1,000,000 rows in a new engine", large.inserting, "ms", medium.inserting * growth);
  report("memory, 100,000 rows", medium.megabytes, "MB");
  report("memory, 1,000,000 rows", large.megabytes, "MB", Math.min(500, medium.megabytes * growth));
}
