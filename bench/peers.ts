// The same work in Rehearsal, and in SQLite or QuickJS. All three are wasm.

import assert from "node:assert/strict";
import { getQuickJS } from "quickjs-emscripten";
import initSqlJs from "sql.js";
import { Timeline } from "../static/api/session.ts";
import type { Outcome } from "../static/api/types.ts";
import { call, expect, median, milliseconds, report, start } from "./harness.ts";
import { LEAGUE, LEAGUE_WITH_LEVELS } from "./modules.ts";

const [ROWS, LOOP_ROUNDS, ROUNDS] = [100_000, 5_000_000, 5];

interface Task {
  name: string;
  /** Each gives its answer as text, and the two must agree. */
  own(): Promise<string>;
  peer(): string;
}

const [sqlite, quickjs] = await Promise.all([initSqlJs(), getQuickJS()]);

function tasks(session: Timeline, database: initSqlJs.Database): Task[] {
  const table = (rows: unknown[][] = []): string => rows.map(String).sort().join("; ");
  const query = (sql: string): string => table(database.exec(sql)[0]?.values);
  const script = (source: string): string => `Info: ${String(quickjs.evalCode(`(() => { ${source} })()`))}`;
  const logged = ({ logs = [] }: Outcome): string => logs.join();
  return [
    {
      name: "insert 100,000 rows, against SQLite",
      own: () => call(session, "seed", ROWS).then(logged),
      peer: () =>
        query(`WITH RECURSIVE n(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM n WHERE id + 1 < ${ROWS})
               INSERT INTO player SELECT id, id * 7 % 1009, id % 5, 'player ' || id FROM n`),
    },
    {
      name: "group 100,000 rows through an index, against SQLite",
      own: async () => table((await session.play({ subscribe: "SELECT * FROM totals" })).sent?.owner?.totals?.insert),
      peer: () => query("SELECT team, SUM(score) FROM player INDEXED BY by_score WHERE score >= 0 GROUP BY team"),
    },
    {
      name: "5,000,000 rounds of a loop, against QuickJS",
      own: () => call(session, "spin", LOOP_ROUNDS).then(logged),
      peer: () => script(`let x = 1; for (let i = 0; i < ${LOOP_ROUNDS}; i++) x = (x * 31 + i) % 1000003; return x;`),
    },
    {
      name: "map, filter and sort 100,000 structs, against QuickJS",
      own: () => call(session, "rank", ROWS).then(logged),
      peer: () =>
        script(`const all = Array.from({ length: ${ROWS} }, (_, i) => ({ team: i % 5, total: (i * 7919) % 100003 }));
                const kept = all.filter((t) => t.team != 0).map((t) => ({ team: t.team, total: t.total * 2 }));
                kept.sort((a, b) => b.total - a.total);
                return kept.slice(0, 100).reduce((sum, t) => sum + t.total, 0);`),
    },
    {
      name: "add a column to 100,000 rows, against SQLite",
      own: () =>
        expect("UpdatePerformedWithClientDisconnect", session.play({ publish: "levels", break_clients: true })).then(logged),
      // The server rewrites every row to add a column, so SQLite is made to as well.
      peer: () => query("BEGIN; ALTER TABLE player ADD COLUMN level INT; UPDATE player SET level = 1; COMMIT"),
    },
  ];
}

export async function measure(): Promise<void> {
  const { engine } = await start();
  const times = new Map<string, { own: number[]; peer: number[] }>();
  for (let round = 0; round < ROUNDS; round++) {
    const [session, database] = [new Timeline(engine), new sqlite.Database()];
    await session.define("league", LEAGUE);
    await session.define("levels", LEAGUE_WITH_LEVELS);
    await expect("Created", session.play({ publish: "league" }));
    database.run(`CREATE TABLE player (id INTEGER PRIMARY KEY, score INT, team INT, name TEXT);
                  CREATE INDEX by_score ON player (score)`);
    for (const task of tasks(session, database)) {
      const { own, peer } = times.get(task.name) ?? { own: [], peer: [] };
      const answers: string[] = [];
      peer.push(await milliseconds(() => answers.push(task.peer())));
      own.push(await milliseconds(async () => answers.push(await task.own())));
      assert.equal(answers[1], answers[0], task.name);
      times.set(task.name, { own, peer });
    }
    database.close();
    await session.close();
  }
  for (const [name, { own, peer }] of times) report(name, median(own), "ms", median(peer));
}
