// How the time of a check grows with the number of users, each of whom holds ten views.

import assert from "node:assert/strict";
import { Engine, cpuMilliseconds, report } from "./harness.ts";

const VIEWS = 10;
/** Ten times the users may take this many times as long. Linear growth gives 10, and quadratic growth 100. */
const MOST_GROWTH = 15;

function accounts(bonus: number): string {
  const view = (number: number): string => `
    #[spacetimedb::view(accessor = wallet_${number}, public)]
    fn wallet_${number}(ctx: &ViewContext) -> Option<Wallet> {
        ctx.db.account().owner().find(ctx.sender()).map(|account| Wallet { gold: account.gold as u64 + ${number + bonus} })
    }`;
  return `
    use spacetimedb::{Identity, SpacetimeType, ViewContext};
    #[spacetimedb::table(accessor = account)]
    pub struct Account { #[primary_key] owner: Identity, gold: u32 }
    #[derive(SpacetimeType)]
    pub struct Wallet { gold: u64 }
    ${Array.from({ length: VIEWS }, (_, number) => view(number)).join("")}`;
}

/** The processor time to make the rows, materialize every view for every user, and run each again in the publish. */
function timeCheck(engine: Engine, users: number): number {
  return cpuMilliseconds(() => {
    const { verdict, publish, doubts } = engine.check({ publish: "new" }, { module: "old", generate: { account: users } });
    assert.equal(verdict, "will_pass", [...doubts, ...(publish?.errors ?? [])].join("\n"));
    assert.ok((publish?.fuel?.length ?? 0) >= users * VIEWS, "the publish runs every view for every user");
  });
}

export async function measure(): Promise<void> {
  const engine = await Engine.start();
  engine.define("old", accounts(0));
  engine.define("new", accounts(1));
  // The first check also reads the library and compiles both modules, which would flatter the growth.
  timeCheck(engine, 1_000);
  let earlier = Infinity;
  for (const users of [1_000, 10_000, 100_000]) {
    const time = timeCheck(engine, users);
    report(`check ten views for each of ${users.toLocaleString("en")} users`, time, "ms", earlier * MOST_GROWTH);
    earlier = time;
  }
  report("memory, 100,000 users", engine.megabytes, "MB");
}
