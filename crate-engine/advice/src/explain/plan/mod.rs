//! Ways through a refused change that take several publishes, and keep the rows.
//!
//! The server neither converts a table nor renames one, and it drops only an empty one. So `level: u8` becomes
//! `level: u32` in `player` by a detour:
//!
//! | stage | publishes | and then |
//! |---|---|---|
//! | 1 | the wanted table as `player_v2`, beside the old `player` | moves the rows, converting each |
//! | 2 | `player_v2` alone | |
//! | 3 | the wanted table as `player`, beside `player_v2` | moves the rows back |
//! | 4 | the wanted module, as it was written | |
//!
//! The wanted code runs from the first stage on. A team that can live with the name `player_v2` stops after the second,
//! and a table that is renamed anyway needs only two. `route` finds the tables that have to move, `player` plays the
//! stages, and `proof` compares what arrives with what was there.

mod hazards;
mod player;
mod proof;
mod route;
#[cfg(test)]
mod tests;
mod winding;

use super::case::Case;
use super::words::{count, listed, names, number};
use super::{Fact, Fix};
use player::Player;
use rehearsal_database::value::Name;
use rehearsal_host::Verdict;
use rehearsal_host::program::Staging;
use route::Route;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What a fix that moves rows adds to its steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Plan {
    pub stages: Vec<PlanStage>,
    /// For each table that rows have arrived in. It is empty while there are gaps.
    pub proof: Vec<Arrival>,
    /// What only the user can write. The rest of the plan has been played, without these tables' rows.
    pub gaps: Vec<Gap>,
}

/// One publish, and the calls that follow it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlanStage {
    pub title: String,
    /// How many of the fix's steps it takes.
    pub steps: usize,
    /// The tables that its calls have to leave empty. The real ones may take more calls than the rehearsed ones did.
    pub empties: Vec<String>,
    pub hazards: Vec<String>,
    /// What its longest transaction spent.
    pub fuel: u64,
}

/// The rows of one table before a plan, beside those of another after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Arrival {
    pub from: String,
    pub to: String,
    pub rows_before: u64,
    pub rows_after: u64,
    /// The columns in which each row has the value that it had.
    pub equal: Vec<String>,
    /// Those in which the user's conversion gives some row another.
    pub changed: Vec<String>,
}

impl fmt::Display for Arrival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to, rows_before, rows_after, equal, changed } = self;
        write!(f, "{} of `{from}` before, and {} of `{to}` after.", count(rows_before, "row"), number(rows_after))?;
        let parts = [("Each has the value that it had in", equal), ("Your conversion changes", changed)];
        let mut parts = parts.iter().filter(|(_, columns)| !columns.is_empty() && *rows_before > 0);
        parts.try_for_each(|(opening, columns)| write!(f, " {opening} {}.", names(*columns)))
    }
}

/// A conversion that a plan waits for. Once the module has this file, filled in, the plan is tried with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Gap {
    pub table: String,
    pub reason: String,
    /// The first few rows that do not fit.
    pub misfits: Vec<Fact>,
    pub file: String,
    pub text: String,
}

/// The plans for a refused publish. The one that ends at the wanted module comes first.
pub(super) fn find(case: &Case) -> Vec<Fix> {
    play(case).unwrap_or_default()
}

fn play(case: &Case) -> Option<Vec<Fix>> {
    let (route, mut player) = Route::find(case)?;
    let tables: Vec<Name> = route.there.moves.iter().map(|moving| moving.from.name.clone()).collect();
    let targets = || route.there.moves.iter().flat_map(|moving| &moving.targets).map(|target| &target.table.name);
    let title = match targets().eq(&tables) {
        true => format!("Rebuild {} with the rows kept", names(&tables)),
        false => format!("Move the rows of {} to {}", names(&tables), names(targets())),
    };
    player.move_rows(&route.there)?;

    let mut fixes = Vec::new();
    if let Some(detour) = route.detour() {
        let interim = names(detour.detours.iter().map(|table| detour.name_of(table)));
        player.stage(format!("Drop {}", names(&tables)), &route, Some(&detour))?;
        fixes.extend(fix(&player, &route, &detour, format!("{title}, as {interim}")));
        let back = route.back(player.server.schema()?);
        player.stage(format!("Move the rows back from {interim}"), &route, Some(&back))?;
        player.move_rows(&back)?;
        player.stage(format!("Drop {interim}"), &route, None)?;
    } else {
        player.stage(format!("Drop {}", names(&tables)), &route, None)?;
    }
    fixes.insert(0, fix(&player, &route, &route.wanted(), title)?);
    Some(fixes)
}

/// `end` is how the last stage names the tables.
fn fix(player: &Player, route: &Route, end: &Staging, title: String) -> Option<Fix> {
    let Player { steps, modules, stages, gaps, .. } = player;
    let proof = if gaps.is_empty() { proof::arrivals(player, &route.there, end)? } else { Vec::new() };
    let mut costs = vec![format!("Takes {} publishes.", stages.len())];
    costs.extend(hazards::lasting(route, end));
    let files = listed(gaps.iter().map(|gap| format!("`{}`", gap.file)));
    costs.extend(gaps.first().map(|_| format!("Waits for a conversion that only you know, in {files}.")));
    Some(Fix {
        title,
        costs,
        deletes: Vec::new(),
        keeps_rows: true,
        takes_back: false,
        steps: steps.clone(),
        modules: modules.clone(),
        result: if gaps.is_empty() { player.result } else { Verdict::Failed },
        plan: Some(Plan { stages: stages.clone(), proof, gaps: gaps.clone() }),
    })
}
