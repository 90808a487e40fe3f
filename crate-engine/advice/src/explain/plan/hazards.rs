//! What a team should know before each stage, as sentences.

use super::player::Player;
use super::route::Route;
use crate::explain::words::{listed, names, number};
use rehearsal_database::migrate::{Move, Origin, Target};
use rehearsal_host::program::Staging;
use rehearsal_session::Moment;

/// `player` has not taken note of this stage yet.
pub fn of_publish(player: &Player, published: &Moment, staging: Option<&Staging>) -> Vec<String> {
    let mut hazards = Vec::new();
    if published.outcome.breaks_clients {
        let is_first = player.stages.iter().flat_map(|it| &it.hazards).all(|it| !it.starts_with(DISCONNECTS));
        let clients: Vec<_> =
            player.case.before.clients().filter(|_| is_first).map(|it| player.case.client(it)).collect();
        hazards.push(format!(
            "{DISCONNECTS} {}.",
            if clients.is_empty() { "every client".into() } else { listed(clients) }
        ));
    }
    let Some(staging) = staging.filter(|it| !it.moves.is_empty()) else { return hazards };
    for moving in &staging.moves {
        let (from, to) = (&moving.from.name, names(moving.targets.iter().map(|it| staging.name_of(&it.table))));
        hazards.push(format!(
            "Clients can no longer read `{from}`. Its rows come to {to}, where views and queries see only some until all have moved."
        ));
        hazards.push(format!(
            "Once a row has left `{from}`, the module before this one no longer fits. That cannot be undone."
        ));
        hazards.extend(losses(moving));
    }
    hazards.extend(
        staging.functions.iter().map(|it| format!("`{0}` is called `{0}{1}` meanwhile.", it.name, staging.suffix)),
    );
    hazards
}

const DISCONNECTS: &str = "Disconnects";

/// What a move does not carry over as it was.
fn losses(moving: &Move) -> Vec<String> {
    let renamed = moving.columns().filter_map(|(target, column, origin)| {
        let Origin::Taken(source, _) = origin else { return None };
        let (old, is_successor) =
            (&moving.from.columns[*source].name, target.table.name == moving.targets[0].table.name);
        (is_successor && *old != column.name).then(|| format!("`{}` gets the values of `{old}`.", column.name))
    });
    let dropped = moving.dropped().next().map(|_| {
        format!(
            "The values of {} in `{}` are not carried over.",
            names(moving.dropped().map(|it| &it.name)),
            moving.from.name
        )
    });
    let rescheduled = moving.targets.iter().filter_map(|Target { table, origins }| {
        let (at, old_at) = (table.schedule.as_ref()?.at_column, moving.from.schedule.as_ref().map(|it| it.at_column));
        let is_same = matches!(origins[at], Origin::Taken(source, _) if Some(source) == old_at);
        let column = &table.columns[at].name;
        (!is_same)
            .then(|| format!("Each row of `{}` now runs by its `{column}`, at once if that time is past.", table.name))
    });
    renamed.chain(dropped).chain(rescheduled).collect()
}

/// `fuel` is what all the batches spent together.
pub fn of_finishing(moving: &Move, fuel: u64, budget: u64) -> Option<String> {
    let name = &moving.targets.first()?.table.accessor;
    let beyond = if fuel > budget / 2 {
        " That may be more than a call has, and it then fails and changes nothing."
    } else {
        ""
    };
    Some(format!(
        "A reducer that uses `{name}` meanwhile first moves the rows that are left, for up to about {} fuel.{beyond}",
        number(fuel)
    ))
}

/// What stays so after the last stage. `end` is how that names the tables.
pub fn lasting(route: &Route, end: &Staging) -> Vec<String> {
    let renamed =
        end.detours.iter().map(|it| format!("Clients know `{}` as `{}` from then on.", it.name, end.name_of(it)));
    let kept =
        route.kept.first().map(|_| format!("Keeps {} as a private table that no code uses.", names(&route.kept)));
    renamed.chain(route.there.moves.iter().flat_map(losses)).chain(kept).collect()
}
