//! Holds what the generated code did against what the schemas say that it should do. The two share no code.

use super::Arrival;
use super::player::Player;
use super::winding::highest;
use crate::explain::Fact;
use crate::explain::case::{Case, row_count};
use crate::explain::words::count;
use rehearsal_database::migrate::{Move, Origin, Target};
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Row, is_same_row};
use rehearsal_host::program::Staging;

const MISFITS_SHOWN: usize = 10;

/// `None` if a row is lost or gained anywhere, if a sequence would repeat a number, or if a value differs that no conversion of the user's has touched.
pub fn arrivals(player: &Player, there: &Staging, end: &Staging) -> Option<Vec<Arrival>> {
    let has_moved = |table: &Table| there.moves.iter().any(|moving| moving.from.name == table.schema().name);
    let mut others = player.start.tables().filter(|table| !has_moved(table));
    others.all(|table| row_count(&player.server, &table.schema().name) == table.len()).then_some(())?;

    let mut arrivals = Vec::new();
    for moving in &there.moves {
        let (before, is_users) = (player.start.named(&moving.from.name)?, player.converter(moving)?.is_filled_in);
        for target in &moving.targets {
            let after = player.server.store()?.named(&end.name_of(&target.table))?;
            let is_wound = |column| {
                after.clone().next_number(column).and_then(|it| it.as_i128()) > Some(highest(before, target, column))
            };
            (is_users || target.kept_numbers().all(is_wound)).then_some(())?;
            let arrival = compare(before, after, target);
            (arrival.rows_before == arrival.rows_after && (is_users || arrival.changed.is_empty())).then_some(())?;
            arrivals.push(arrival);
        }
    }
    Some(arrivals)
}

/// The oldest rows move first, so both tables have them in one order.
fn compare(before: &Table, after: &Table, Target { table, origins }: &Target) -> Arrival {
    let is_kept = |position: &usize| matches!(origins[*position], Origin::Taken(..)) && origins[*position].is_known();
    let (mut equal, mut changed): (Vec<usize>, Vec<usize>) = ((0..origins.len()).filter(is_kept).collect(), Vec::new());
    for (old, new) in before.scan().zip(after.scan()) {
        let differs = |&mut position: &mut usize| {
            let expected = origins[position].apply(&old, &table.columns[position].ty);
            !is_same_row(expected.as_slice(), &new[position..=position])
        };
        changed.extend(equal.extract_if(.., differs));
    }
    let named = |positions: &[usize]| table.project(positions).map(|column| column.name.to_string()).collect();
    Arrival {
        from: before.schema().name.to_string(),
        to: after.schema().name.to_string(),
        rows_before: before.len() as u64,
        rows_after: after.len() as u64,
        equal: named(&equal),
        changed: named(&changed),
    }
}

/// How many rows do not fit, as a sentence, and the first few of them. `None` if they all do.
pub fn misfits(case: &Case, store: &Store, moving: &Move) -> Option<(String, Vec<Fact>)> {
    let mut arrived: Vec<Table> = moving.targets.iter().map(|target| Table::new(target.table.clone())).collect();
    let mut obstacle = |row: &Row| {
        moving.targets.iter().zip(&mut arrived).find_map(|(target, arrived)| match target.convert(row) {
            Err(column) => Some(format!("`{}` does not fit", column.name)),
            Ok(row) => match arrived.insert(row) {
                Ok(inserted) => (!inserted.is_new).then(|| "Becomes the same as another".into()),
                Err(clash) => {
                    let column = target.table.project(&target.table.indexes.get(clash.index)?.columns).next()?;
                    Some(format!("`{}` is that of another", column.name))
                }
            },
        })
    };
    let mut misfits = store.named(&moving.from.name)?.scan().filter_map(|row| Some((obstacle(&row)?, row)));
    let columns = || moving.from.columns.iter().map(|column| &column.name);
    let fact = |(label, row): (String, Row)| Fact::new(label, case.row(columns(), &moving.from.cells(&row)));
    let shown: Vec<Fact> = misfits.by_ref().take(MISFITS_SHOWN).map(fact).collect();
    let all = shown.len() + misfits.count();
    (all > 0)
        .then(|| (format!("Only you know what becomes of {} of `{}`.", count(all, "row"), moving.from.name), shown))
}
