use spacetimedb::{AnonymousViewContext, ReducerContext, SpacetimeType, Table};
use std::collections::BTreeMap;

#[spacetimedb::table(accessor = player, public)]
pub struct Player {
    #[primary_key]
    id: u32,
    #[index(btree)]
    score: u32,
    team: u8,
    name: String,
}

#[derive(SpacetimeType)]
pub struct TeamTotal {
    team: u8,
    total: u64,
}

#[spacetimedb::reducer]
pub fn seed(ctx: &ReducerContext, count: u32) {
    for id in 0..count {
        ctx.db.player().insert(Player { id, score: id * 7 % 1009, team: (id % 5) as u8, name: format!("player {id}") });
    }
}

#[spacetimedb::reducer]
pub fn spin(_ctx: &ReducerContext, rounds: u32) {
    let mut x = 1u32;
    for i in 0..rounds {
        x = (x * 31 + i) % 1_000_003;
    }
    log::info!("{x}");
}

#[spacetimedb::reducer]
pub fn rank(_ctx: &ReducerContext, count: u32) {
    let all: Vec<TeamTotal> = (0..count).map(|i| TeamTotal { team: (i % 5) as u8, total: (i as u64 * 7919) % 100_003 }).collect();
    let mut kept: Vec<TeamTotal> = all.into_iter().filter(|t| t.team != 0).map(|t| TeamTotal { team: t.team, total: t.total * 2 }).collect();
    kept.sort_by(|a, b| b.total.cmp(&a.total));
    log::info!("{}", kept.iter().take(100).map(|t| t.total).sum::<u64>());
}

#[spacetimedb::view(accessor = totals, public)]
fn totals(ctx: &AnonymousViewContext) -> Vec<TeamTotal> {
    let mut totals = BTreeMap::new();
    for p in ctx.db.player().score().filter(0u32..) {
        *totals.entry(p.team).or_insert(0u64) += p.score as u64;
    }
    totals.into_iter().map(|(team, total)| TeamTotal { team, total }).collect()
}
