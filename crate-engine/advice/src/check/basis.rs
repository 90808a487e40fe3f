//! Where the rows of each table came from, and so what a verdict on them is worth.

use super::{Doubt, Missing};
use crate::explain::words::{count, listed, names, number};
use rehearsal_database::migrate::{Plan, Step, StepKind};
use rehearsal_database::schema::IndexKind;
use rehearsal_database::store::{Store, Table};
use rehearsal_database::value::Name;
use rehearsal_host::snapshot::Extent;
use rehearsal_host::{Action, Verdict};
use rehearsal_session::{Moment, Session};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// A step put them there, or stated that there are none.
    Given,
    /// They are made up, so they say how many rows there are and nothing else.
    Generated,
    /// A snapshot has only some of them.
    Sampled,
    /// A snapshot has none of them.
    Skipped,
}

impl From<Extent> for Origin {
    fn from(extent: Extent) -> Self {
        match extent {
            Extent::Whole => Self::Given,
            Extent::Sampled => Self::Sampled,
            Extent::Skipped => Self::Skipped,
        }
    }
}

pub(super) struct Basis {
    store: Option<Store>,
    /// A table that is not here holds only what `init` gave it.
    origins: BTreeMap<Name, Origin>,
}

impl Basis {
    pub fn of(session: &Session) -> Self {
        let mut origins = BTreeMap::new();
        for moment in session.timeline().filter(|moment| moment.outcome.result.passed()) {
            let Some(store) = moment.after.store() else { continue };
            match &moment.step.action {
                Action::Adopt(snapshot) => {
                    let tables = snapshot.tables.iter().filter(|(name, _)| store.named(name).is_some());
                    origins = tables.map(|(name, table)| (Name::from(&**name), table.extent.into())).collect();
                }
                Action::Publish(_) if moment.outcome.result == Verdict::Created => origins.clear(),
                Action::Publish(_) => origins.retain(|table: &Name, _| store.named(table).is_some()),
                Action::Generate(_) => origins.extend(written(moment).map(|table| (table, Origin::Generated))),
                Action::Empty(_) => origins.extend(written(moment).map(|table| (table, Origin::Given))),
                _ => written(moment).for_each(|table| _ = origins.entry(table).or_insert(Origin::Given)),
            }
        }
        Self { store: session.server().store().cloned(), origins }
    }

    pub fn is_given(&self, table: &str) -> bool {
        self.origins.get(table) == Some(&Origin::Given)
    }

    /// The tables of which a snapshot left out some rows, or all.
    pub fn partly_pulled(&self) -> impl Iterator<Item = &Table> {
        let is_partial =
            |table: &&Table| matches!(self.origins.get(&table.schema().name), Some(Origin::Sampled | Origin::Skipped));
        self.store.iter().flat_map(Store::tables).filter(is_partial)
    }

    /// One for each table whose real rows could fail a step of the plan.
    pub fn doubts(&self, publish: &Moment) -> Vec<Doubt> {
        let Some(plan) = publish.evidence.plan.as_deref() else { return Vec::new() };
        let mut doubts: BTreeMap<&Name, Doubt> = BTreeMap::new();
        for step in &plan.steps {
            let table = plan.old_table(step).filter(|table| !table.is_event && !self.is_given(&table.name));
            let Some((table, condition)) = table.zip(condition_on_rows(plan, step)) else { continue };
            let known = match self.origins.get(&table.name) {
                Some(Origin::Generated) => "its rows are made up",
                Some(Origin::Sampled) => "only a sample was pulled",
                _ => "none were given",
            };
            let message = format!("{condition}, and {known}");
            let at = plan.new_table(step).and_then(|table| table.at.as_ref());
            doubts.entry(&table.name).or_insert(Doubt::new(message, Missing::Rows(table.name.to_string())).at(at));
        }
        doubts.into_values().collect()
    }
}

/// The tables that a step wrote to, even if it changed no row. Any other table is still the very same object.
fn written(moment: &Moment) -> impl Iterator<Item = Name> {
    let [before, after] = [&moment.before, &moment.after].map(|it| it.store().into_iter().flat_map(Store::tables));
    before.zip(after).filter(|(old, new)| !std::ptr::eq(*old, *new)).map(|(_, table)| table.schema().name.clone())
}

/// What a step asks of the rows of its table, if anything.
fn condition_on_rows(plan: &Plan, step: &Step) -> Option<String> {
    let table = step.table.as_ref()?;
    let is_direct = || {
        let mut indexes = plan.new_table(step).into_iter().flat_map(|table| &table.indexes);
        indexes.any(|index| index.name == step.name && index.kind == IndexKind::Direct)
    };
    Some(match step.kind {
        StepKind::RemoveTable => format!("the server removes `{table}` only if it has no rows"),
        StepKind::AddConstraint => format!("a column of `{table}` becomes unique only if no two rows share a value"),
        StepKind::AddSequence => format!("a column of `{table}` gains `auto_inc` only if no row has a positive value"),
        StepKind::AddIndex if is_direct() => format!("`{table}` gains a direct index only if its rows have small keys"),
        _ => return None,
    })
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(store) = &self.store else { return f.write_str("with no deployed database to compare with") };
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for table in store.tables().filter(|table| !table.schema().is_event) {
            let name = &table.schema().name;
            match self.origins.get(name) {
                Some(Origin::Given) if table.is_empty() => known.push(format!("an empty `{name}`")),
                Some(Origin::Given) => known.push(format!("{} of `{name}`", count(table.len(), "row"))),
                Some(Origin::Generated) => known.push(format!("{} of `{name}`", count(table.len(), "generated row"))),
                Some(Origin::Sampled) => known.push(format!("{} of `{name}`", count(table.len(), "sampled row"))),
                Some(Origin::Skipped) | None => unknown.push(table),
            }
        }
        let from_init: usize = unknown.iter().map(|table| table.len()).sum();
        match (known.is_empty(), from_init) {
            (true, 0) => f.write_str("on no rows"),
            (true, rows) => write!(f, "on no rows but the {} from `init`", number(rows)),
            (false, _) if unknown.is_empty() => write!(f, "on {}", listed(known)),
            (false, _) => {
                write!(
                    f,
                    "on {}, with none given for {}",
                    listed(known),
                    names(unknown.iter().map(|it| &it.schema().name))
                )
            }
        }
    }
}
