//! Choosing the new rows that cost a view most, by trying a few of each kind.

use super::recipe::{Recipe, finds_one_row, pattern};
use super::subjects::{Reading, Run};
use super::{Headroom, notable};
use crate::probe::ProbeError;
use rehearsal_database::data::{Generate, is_referred_to};
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::{Row, Value};
use rehearsal_host::program::Lookup;
use std::collections::{BTreeMap, BTreeSet};

const TRIAL_ROWS: u64 = 64;
/// A less natural kind of row is chosen only if it costs this many times as much.
const CLEARLY_MORE: f64 = 1.3;
/// How many of the values that a column holds are tried.
const OWN_VALUES: usize = 8;
/// About how many trials a table gets. The table is thinned out for them if together they would be costly.
const TRIALS: u64 = 64;
/// How many look-ups in a row may stand between a reader and the rows that grow.
const MAX_GATES: usize = 4;
/// How many look-ups that found nothing are tried as such a gate.
const MAX_MISSES: usize = 8;
/// A table whose rows are too costly to double starts again from so many.
const FEWEST_ROWS: usize = 8;

/// A table that is about to grow, for one reader.
pub struct Growth<'a> {
    pub reading: &'a Reading<'a>,
    /// The rows that there are, and the view's run on them.
    pub store: Store,
    pub run: Run,
    pub recipe: Recipe,
    /// The table's size can be brought down, as nothing depends on its rows.
    can_shrink: bool,
    furnished: Vec<String>,
    fuel_per_row: f64,
}

impl<'a> Growth<'a> {
    /// The costliest growth of each table that the view reads, or only of the one that is asked for.
    ///
    /// Tables whose new rows cost nothing are left out, unless there are no others.
    pub fn of_each_table(
        subjects: &'a [(Reading<'a>, Run)],
        store: &Store,
        asked: Option<usize>,
    ) -> Result<Vec<Self>, ProbeError> {
        let (mut best, mut failure) = (BTreeMap::<usize, Self>::new(), None);
        for (reading, run) in subjects {
            let work = if let Run::Passed { work, .. } = run { *work } else { u64::MAX };
            let (store, lookups, furnished) =
                furnish(reading, store, if reading.is_costly(work) { 0 } else { MAX_GATES });
            let run = if furnished.is_empty() { *run } else { reading.run(&store)? };

            for (position, table) in store.tables().enumerate().filter(|(it, _)| asked.is_none_or(|at| at == *it)) {
                let lookups: Vec<&Lookup> = lookups.iter().filter(|lookup| lookup.table == position).collect();
                if lookups.is_empty() && !reading.tables.iter().any(|name| **name == *table.schema().name) {
                    continue;
                }
                let is_looked_up_by_key = lookups.iter().any(|lookup| finds_one_row(lookup, table.schema()));
                let is_dispensable = !is_looked_up_by_key && !is_referred_to(&store, table);
                let thins_out = is_dispensable && reading.is_costly(work.saturating_mul(TRIALS));
                let sample =
                    without(&store, position, &if thins_out { beyond_a_sample(table.scan()) } else { Vec::new() });
                match Trials::on(reading, sample).and_then(|trials| trials.best(position, table, &lookups)) {
                    Ok((_, fuel)) if best.get(&position).is_some_and(|it| fuel <= it.fuel_per_row * CLEARLY_MORE) => {}
                    Ok((recipe, fuel_per_row)) => {
                        let (store, furnished) = (store.clone(), furnished.clone());
                        let can_shrink = is_dispensable && reading.is_costly(work);
                        best.insert(
                            position,
                            Growth { reading, store, run, recipe, can_shrink, furnished, fuel_per_row },
                        );
                    }
                    Err(error) => failure = failure.or(Some(error)),
                }
            }
        }
        let (costly, free): (Vec<_>, Vec<_>) = best.into_values().partition(|growth| growth.fuel_per_row >= 1.0);
        match failure {
            _ if !costly.is_empty() => Ok(costly),
            // A table that could not be tried may be the one that matters, so it outweighs those whose rows cost nothing.
            Some(error) => Err(error),
            None => Ok(free),
        }
    }

    pub fn position(&self) -> usize {
        self.recipe.table
    }

    /// The store to start from, and the table's own rows that are held back from it.
    pub fn start(&self) -> (Store, Vec<Row>) {
        let held_back =
            if self.can_shrink { beyond_a_sample(self.recipe.own_rows.iter().cloned()) } else { Vec::new() };
        (without(&self.store, self.position(), &held_back), held_back)
    }

    pub fn describe(&self, headroom: &mut Headroom) {
        let Some(table) = self.store.table(self.position()).map(Table::schema) else { return };
        headroom.reader = self.reading.name();
        headroom.table = table.name.to_string();
        headroom.conditions = self.recipe.conditions(table);
        headroom.are_copies = self.recipe.copies;
        headroom.furnished.clone_from(&self.furnished);
    }
}

/// The store with up to so many gates opened, the view's look-ups in it, and the tables that were given a row.
fn furnish(reading: &Reading<'_>, store: &Store, gates: usize) -> (Store, BTreeSet<Lookup>, Vec<String>) {
    let (mut store, mut lookups, mut furnished) = (store.clone(), reading.lookups(store), Vec::new());
    for _ in 0..gates {
        let Some((table, opened, more)) = open_a_gate(reading, &store, &lookups) else { break };
        furnished.push(table);
        (store, lookups) = (opened, more);
    }
    (store, lookups, furnished)
}

/// Adds a row that the view looks for by its key and misses, if the view then goes on to an index that it did not
/// reach before. `ctx.db.player().identity().find(ctx.sender())?` is such a gate in an empty database.
fn open_a_gate(
    reading: &Reading<'_>,
    store: &Store,
    lookups: &BTreeSet<Lookup>,
) -> Option<(String, Store, BTreeSet<Lookup>)> {
    let indexes = |lookups: &BTreeSet<Lookup>| lookups.iter().map(|it| (it.table, it.index)).collect::<BTreeSet<_>>();
    let missed = lookups.iter().filter_map(|lookup| {
        let table = store.table(lookup.table)?;
        table.range(lookup.index, lookup.range()).next().is_none().then(|| (lookup, table.schema()))
    });
    missed.take(MAX_MISSES).find_map(|(lookup, table)| {
        let (mut store, name) = (store.clone(), table.name.to_string());
        let one_row = Generate { table: name.clone(), rows: 1, seed: reading.seed };
        one_row.apply_patterns(&mut store, &[pattern(lookup, table)]).ok()?;
        let more = reading.lookups(&store);
        let goes_further = !indexes(&more).is_subset(&indexes(lookups)) && reading.fuel(&store).is_ok();
        goes_further.then_some((name, store, more))
    })
}

/// All but an even sample of these rows.
fn beyond_a_sample(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let rows: Vec<Row> = rows.collect();
    let step = (rows.len() / FEWEST_ROWS).max(1);
    // Any leading part of the result is spread over the whole table too.
    (1..step).flat_map(|offset| rows.iter().skip(offset).step_by(step).cloned()).collect()
}

fn without(store: &Store, position: usize, rows: &[Row]) -> Store {
    let mut store = store.clone();
    if let Some(table) = store.table_mut(position) {
        for row in rows {
            table.delete(row);
        }
    }
    store
}

struct Trials<'a> {
    reading: &'a Reading<'a>,
    store: Store,
    fuel: u64,
}

impl<'a> Trials<'a> {
    fn on(reading: &'a Reading<'a>, store: Store) -> Result<Self, ProbeError> {
        let fuel = reading.fuel(&store)?.ok_or_else(|| ProbeError::work_cap(reading.view.view))?;
        Ok(Trials { reading, store, fuel })
    }

    /// The costliest recipe for one table, and the fuel that each of its rows adds. The most natural come first.
    fn best(&self, position: usize, table: &Table, lookups: &[&Lookup]) -> Result<(Recipe, f64), ProbeError> {
        let mut by_index = BTreeMap::<usize, Vec<&Lookup>>::new();
        for lookup in lookups.iter().filter(|lookup| !finds_one_row(lookup, table.schema())) {
            by_index.entry(lookup.index).or_default().push(lookup);
        }
        let found = by_index.values().map(|lookups| Recipe::found_by(lookups, position, table));
        let recipes = std::iter::once(Recipe::any(position, table)).chain(found).flat_map(|recipe| {
            let copies = recipe.copying();
            copies.into_iter().chain([recipe])
        });

        let (mut best, mut failure) = (None::<(Recipe, f64)>, None);
        for recipe in recipes {
            match self.fuel_per_row(&recipe) {
                Ok(fuel) if best.as_ref().is_none_or(|(_, most)| fuel > most * CLEARLY_MORE) => {
                    best = Some((recipe, fuel))
                }
                Ok(_) => {}
                Err(error) => failure = Some(error),
            }
        }
        match (best, failure) {
            (Some(best), None) => Ok(self.sharpened(best, table)),
            (Some(best), _) if best.1 >= 1.0 => Ok(self.sharpened(best, table)),
            (_, failure) => Err(failure.unwrap_or_else(|| ProbeError::work_cap(self.reading.view.view))),
        }
    }

    /// An index shows nothing of `.filter(|it| it.room == 1)`. Such a test is found by trying values that code tends to
    /// name. One counts only if it costs more than the others, and not merely because all the new rows share it.
    fn sharpened(&self, mut best: (Recipe, f64), table: &Table) -> (Recipe, f64) {
        let schema = table.schema();
        for (position, column) in schema.columns.iter().enumerate() {
            let (recipe, fuel) = &best;
            if *fuel < 1.0
                || self.reading.is_costly(self.fuel + *fuel as u64 * TRIAL_ROWS)
                || !recipe.leaves_free(position, schema)
            {
                continue;
            }
            let own = recipe.own_rows.iter().take(1_000).filter_map(|row| row.get(position).cloned());
            let own = own.collect::<BTreeSet<_>>().into_iter().take(OWN_VALUES);
            let values: BTreeSet<Value> = notable::values(self.reading, &column.ty).into_iter().chain(own).collect();
            let tried = values.iter().map(|value| recipe.with(position, value));
            let mut tried: Vec<_> = tried.filter_map(|it| Some((self.fuel_per_row(&it).ok()?, it))).collect();
            tried.sort_by(|a, b| b.0.total_cmp(&a.0));
            if let [(most, sharper), .., (least, _)] = &tried[..]
                && *most > least.max(*fuel) * CLEARLY_MORE
            {
                best = (sharper.clone(), *most);
            }
        }
        best
    }

    fn fuel_per_row(&self, recipe: &Recipe) -> Result<f64, ProbeError> {
        let mut store = self.store.clone();
        recipe.add(&mut store, TRIAL_ROWS, self.reading.seed)?;
        let fuel = self.reading.fuel(&store).map_err(|error| ProbeError(format!("with generated rows, {error}")))?;
        Ok(fuel.unwrap_or(self.reading.server.work_cap()).saturating_sub(self.fuel) as f64 / TRIAL_ROWS as f64)
    }
}
