use spacetimedb::{AnonymousViewContext, ReducerContext, SpacetimeType, Table, reducer, table, view};

#[table(accessor = player)]
pub struct Player {
    #[primary_key]
    id: u32,
    #[index(btree)]
    score: u32,
    name: String,
}

#[derive(SpacetimeType)]
pub struct Total {
    total: u64,
}

#[reducer]
pub fn seed(ctx: &ReducerContext, rows: u32) {
    for id in 0..rows {
        ctx.db.player().insert(Player { id, score: id / 1000, name: format!("player {id}") });
    }
}

/// Counts the primes below a limit, so that each argument is a new instance of the view and does about the same work.
#[view(accessor = compute, public)]
fn compute(_ctx: &AnonymousViewContext, limit: u32) -> Option<Total> {
    let is_prime = |number: &u32| (2..).take_while(|factor| factor * factor <= *number).all(|factor| number % factor != 0);
    Some(Total { total: (2..limit).filter(is_prime).count() as u64 })
}

#[view(accessor = scan, public)]
fn scan(ctx: &AnonymousViewContext, bonus: u32) -> Option<Total> {
    let points = ctx.db.player().score().filter(0u32..).map(|player| u64::from(player.score + bonus) + player.name.len() as u64);
    Some(Total { total: points.sum() })
}

#[view(accessor = spin, public)]
fn spin(_ctx: &AnonymousViewContext) -> Option<Total> {
    let mut state = 1u64;
    while state != 0 {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
    }
    None
}
