// `session.check`, and the warnings after a publish.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Deployed } from "../../static/api/index.ts";
import { folderWith, rehearse } from "./files.ts";
import { Session } from "./installed.ts";

const DRAFTS = "#[spacetimedb::table(accessor = draft)] pub struct Draft { id: u32 }";
const PLAYERS = ["who,games", ...Array.from({ length: 40 }, (_, n) => `0x${String(n + 1).padStart(64, "0")},${39 - n}`)].join("\n");

/** A module whose view computes this from the reader's own `games`. Only the last of the players has played none. */
function computing(rate: string): string {
  return `#[spacetimedb::table(accessor = player)]
    pub struct Player { #[primary_key] who: spacetimedb::Identity, games: u32 }
    #[spacetimedb::view(accessor = me, public)]
    fn me(ctx: &spacetimedb::ViewContext) -> Option<Player> {
        ctx.db.player().who().find(ctx.sender()).map(|Player { who, games }| Player { who, games: ${rate} })
    }\n`;
}

async function defining(old: string, next: string): Promise<InstanceType<typeof Session>> {
  const session = new Session();
  await Promise.all([session.define("old", old), session.define("new", next)]);
  return session;
}

const withRows: Partial<Deployed> = { data: { player: PLAYERS } };
const cases: [string, string, string[], Partial<Deployed>][] = [
  ["will_pass", computing("games + 1") + DRAFTS, ["--data", "player.csv"], withRows],
  ["will_fail", computing("100 / games") + DRAFTS, ["--data", "player.csv"], withRows],
  ["will_pass", computing("100 / games") + DRAFTS, ["--data", "player.csv", "--unread", "me"], { ...withRows, unread: ["me"] }],
  ["will_fail", computing("games"), ["--generate", "draft=3"], { generate: { draft: 3 } }],
  ["will_pass", computing("games"), ["--empty", "draft"], { empty: ["draft"] }],
  ["cannot_tell", computing("games"), [], {}],
];

for (const [verdict, next, flags, known] of cases) {
  test(`a check answers as the command line does: ${[verdict, ...flags].join(" ")}`, async () => {
    const old = computing("games") + DRAFTS;
    const folder = folderWith({ "old/src/lib.rs": old, "new/src/lib.rs": next, "player.csv": PLAYERS });
    const printed = rehearse(folder, "check", "--from", "old", "--to", "new", "--break-clients", "--json", "--show-secrets", ...flags);
    const answer = await (await defining(old, next)).check({ publish: "new", break_clients: true }, { module: "old", ...known });
    assert.equal(answer.verdict, verdict);
    // After its semicolon, a doubt names a flag in the one and an option in the other.
    const unadvised = ({ doubts, ...rest }: typeof answer): object => ({ ...rest, doubts: doubts.map((it) => it.split(";")[0]) });
    assert.deepEqual(unadvised(answer), unadvised(JSON.parse(printed) as typeof answer));
  });
}

test("a check of the session's own database names the step that settles a doubt, and changes nothing", async () => {
  const session = await defining(computing("games"), computing("100 / games"));
  await session.play({ publish: "old" });
  await session.play({ import: "player", data: PLAYERS });
  const { verdict, doubts, rests_on } = await session.check({ publish: "new" });
  assert.deepEqual([verdict, rests_on], ["cannot_tell", "on 40 rows of `player`"]);
  await session.play(JSON.parse(/play `(.*)`/.exec(doubts.join())?.[1] ?? "") as never);
  assert.equal((await session.check({ publish: "new" })).verdict, "will_fail");
  assert.equal((await session.dryRun({ publish: "old" })).result, "NoUpdateNeeded");
});

test("a check that is asked wrongly rejects with the cause", async () => {
  const session = await defining(computing("games"), computing("games"));
  await assert.rejects(session.check({ sql: "SELECT 1" } as never), /only a publish/);
  await assert.rejects(session.check({ publish: "mew" }), /no module `mew`/);
  await assert.rejects(session.check({ publish: "new" }, { module: "odl" }), /no module `odl`/);
  await assert.rejects(session.check({ publish: "new" }, { module: "old", rows: {} } as never), /unknown field `rows`/);
  await assert.rejects(session.check({ publish: "new" }, { module: "old", data: { player: "who,games\n1,x" } }), /player: .*line 2/);
});

test("a view is tried after a publish, however costly it is", async () => {
  const session = await defining(computing("games"), computing("(0..2_000_000).fold(0, |sum, n: u32| sum ^ n) / games"));
  await session.play({ publish: "old" });
  await session.play({ import: "player", data: `who,games\n0x${"1".repeat(64)},0` });
  const { result, diagnoses = [] } = await session.dryRun({ publish: "new" });
  assert.deepEqual([result, diagnoses.map(({ code }) => code)], ["UpdatePerformed", ["view-will-fail"]]);
});
