// How time and memory grow with the number of rows.

import { Engine, median, milliseconds, report } from "./harness.ts";
import { LEAGUE } from "./modules.ts";

const [ROUNDS, ROLLBACKS] = [5, 501];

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
  const rollbacks = Array.from({ length: ROLLBACKS }, () => engine.dryRun("Failed", { call: "delete_and_fail" }).play_micros);
  return { inserting, megabytes: engine.megabytes, rollback: median(rollbacks) };
}

function summary(runs: Figures[], typical: (figures: number[]) => number): Figures {
  const of = (figure: keyof Figures): number => typical(runs.map((run) => run[figure]));
  return { inserting: of("inserting"), megabytes: of("megabytes"), rollback: of("rollback") };
}

async function meanOf(engines: number, rows: number): Promise<Figures> {
  const runs: Figures[] = [];
  while (runs.length < engines) runs.push(await withRows(rows));
  return summary(runs, (figures) => figures.reduce((a, b) => a + b) / engines);
}

export async function measure(): Promise<void> {
  const rounds: Record<"small" | "medium" | "large", Figures>[] = [];
  // A shared machine's speed changes by the second, so the sizes take turns, and the two that are timed run equally long.
  while (rounds.length < ROUNDS) {
    rounds.push({ small: await withRows(1_000), medium: await meanOf(10, 100_000), large: await withRows(1_000_000) });
  }
  const of = (size: "small" | "medium" | "large"): Figures => summary(rounds.map((round) => round[size]), median);
  const [small, medium, large] = [of("small"), of("medium"), of("large")];
  const growth = (10 * Math.log(1_000_000)) / Math.log(100_000);
  report("snapshot, change and roll back, 1,000 rows", small.rollback, "µs");
  report("snapshot, change and roll back, 1,000,000 rows", large.rollback, "µs", small.rollback * 1.5);
  report("insert 100,000 rows in a new engine", medium.inserting, "ms");
  report("insert 1,000,000 rows in a new engine", large.inserting, "ms", medium.inserting * growth);
  report("memory, 100,000 rows", medium.megabytes, "MB");
  report("memory, 1,000,000 rows", large.megabytes, "MB", Math.min(500, medium.megabytes * growth));
}
