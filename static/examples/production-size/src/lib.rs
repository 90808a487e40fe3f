use spacetimedb::{AnonymousViewContext, SpacetimeType};

#[spacetimedb::table(accessor = player, public)]
pub struct Player {
    #[primary_key]
    id: u64,
    #[index(btree)]
    score: u32,
}

#[derive(SpacetimeType)]
pub struct Standing {
    id: u64,
    rank: u32,
}

/// Each player is compared with every other, so twenty times the players cost four hundred times the fuel.
#[spacetimedb::view(accessor = podium, public)]
fn podium(ctx: &AnonymousViewContext) -> Vec<Standing> {
    let (ids, scores): (Vec<u64>, Vec<u32>) = ctx.db.player().score().filter(0u32..).map(|it| (it.id, it.score)).unzip();
    let standings = ids.iter().zip(&scores).map(|(&id, &score)| Standing { id, rank: rank_among(&scores, score) });
    standings.filter(|standing| standing.rank <= 3).collect()
}

#[inline(never)]
fn rank_among(scores: &[u32], score: u32) -> u32 {
    1 + scores.iter().filter(|&&other| other > score).count() as u32
}
