// The same work in Rehearsal, and in SQLite or QuickJS. All three are wasm.

import assert from "node:assert/strict";
import { getQuickJS } from "quickjs-emscripten";
import initSqlJs from "sql.js";
import type { Outcome } from "../static/api/types.ts";
import { Engine, median, milliseconds, report } from "./harness.ts";
import { LEAGUE, LEAGUE_WITH_LEVELS } from "./modules.ts";

const [ROWS, LOOP_ROUNDS, ROUNDS] = [100_000, 5_000_000, 5];
const TIMES_AS_FAST = 2;

interface Task {
  name: string;
  /** Each gives its answer as text, and the two must agree. */
  own(): string;
  peer(): string;
}

const [sqlite, quickjs] = await Promise.all([initSqlJs(), getQuickJS()]);

function tasks(engine: Engine, database: initSqlJs.Database): Task[] {
  const table = (rows: unknown[][] = []): string => rows.map(String).sort().join("; ");
  const query = (sql: string): string => table(database.exec(sql)[0]?.values);
  const script = (source: string): string => `Info: ${String(quickjs.evalCode(`(() => { ${source} })()`))}`;
  const logged = ({ logs = [] }: Outcome): string => logs.join();
  return [
    {
      name: "insert 100,000 rows, against SQLite",
      own: () => logged(engine.call("seed", ROWS)),
      peer: () =>
        query(`WITH RECURSIVE n(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM n WHERE id + 1 < ${ROWS})
               INSERT INTO player SELECT id, id * 7 % 1009, id % 5, 'player ' || id FROM n`),
    },
    {
      name: "group 100,000 rows through an index, against SQLite",
      own: () => table(engine.play("Ok", { subscribe: "SELECT * FROM totals" }).sent?.owner?.totals?.insert),
      peer: () => query("SELECT team, SUM(score) FROM player INDEXED BY by_score WHERE score >= 0 GROUP BY team"),
    },
    {
      name: "5,000,000 rounds of a loop, against QuickJS",
      own: () => logged(engine.call("spin", LOOP_ROUNDS)),
      peer: () => script(`let x = 1; for (let i = 0; i < ${LOOP_ROUNDS}; i++) x = (x * 31 + i) % 1000003; return x;`),
    },
    {
      name: "map, filter and sort 100,000 structs, against QuickJS",
      own: () => logged(engine.call("rank", ROWS)),
      peer: () =>
        script(`const all = Array.from({ length: ${ROWS} }, (_, i) => ({ team: i % 5, total: (i * 7919) % 100003 }));
                const kept = all.filter((t) => t.team != 0).map((t) => ({ team: t.team, total: t.total * 2 }));
                kept.sort((a, b) => b.total - a.total);
                return kept.slice(0, 100).reduce((sum, t) => sum + t.total, 0);`),
    },
  ];
}

/**
 * The server rewrites every row to add a column, so SQLite is made to as well. SQLite tries no view afterwards, so it
 * is held against the publish without its diagnoses.
 */
function addColumn(engine: Engine, database: initSqlJs.Database): Record<"peer" | "publish" | "diagnosed", number> {
  const peer = milliseconds(() => database.run("BEGIN; ALTER TABLE player ADD COLUMN level INT; UPDATE player SET level = 1; COMMIT"));
  engine.define("levels", LEAGUE_WITH_LEVELS);
  const { play_micros, micros } = engine.dryRun("UpdatePerformedWithClientDisconnect", { publish: "levels", break_clients: true });
  return { peer, publish: play_micros / 1000, diagnosed: micros / 1000 };
}

export async function measure(): Promise<void> {
  const engine = await Engine.start();
  const times = new Map<string, [number, number][]>();
  const note = (name: string, own: number, peer: number): unknown => times.set(name, [...(times.get(name) ?? []), [own, peer]]);
  for (let round = 0; round < ROUNDS; round++) {
    const database = new sqlite.Database();
    database.run(`CREATE TABLE player (id INTEGER PRIMARY KEY, score INT, team INT, name TEXT);
                  CREATE INDEX by_score ON player (score)`);
    engine.create(LEAGUE);
    for (const task of tasks(engine, database)) {
      const answers: string[] = [];
      note(task.name, milliseconds(() => answers.push(task.own())), milliseconds(() => answers.push(task.peer())));
      assert.equal(answers[0], answers[1], task.name);
    }
    const { publish, diagnosed, peer } = addColumn(engine, database);
    note("add a column to 100,000 rows, against SQLite", publish, peer);
    note("  and try the view that this leaves stale", diagnosed, Infinity);
    database.close();
    engine.close();
  }
  for (const [name, pairs] of times) {
    const [own, peer] = [median(pairs.map(([own]) => own)), median(pairs.map(([, peer]) => peer))];
    report(name, own, "ms", peer / TIMES_AS_FAST);
    if (peer < Infinity) report("  the peer", peer, "ms");
  }
}
