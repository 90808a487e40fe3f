//! Compares two schemas, and matches their parts by canonical name.

use super::upgrade::Upgrade;
use super::{Crash, Recursion, Refusal, Step, StepKind, Unknown};
use crate::schema::{Column, Schema, TableSchema, ViewSchema};
use crate::value::{Location, Name};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Planner {
    /// In no order, and with repeats.
    pub steps: Vec<Step>,
    pub refusals: Vec<Refusal>,
    pub unknown: Option<Unknown>,
    pub assumptions: Vec<Unknown>,
    pub hazards: Vec<Unknown>,
}

/// What has one name in the two schemas.
enum Pair<T> {
    Removed(T),
    Added(T),
    Kept(T, T),
}

fn pair_up<'a, T>(old: impl Iterator<Item = (&'a Name, T)>, new: impl Iterator<Item = (&'a Name, T)>) -> Vec<Pair<T>> {
    let mut new: BTreeMap<&Name, T> = new.collect();
    let match_old = |(name, old)| match new.remove(name) {
        Some(new) => Pair::Kept(old, new),
        None => Pair::Removed(old),
    };
    let mut pairs: Vec<_> = old.map(match_old).collect();
    pairs.extend(new.into_values().map(Pair::Added));
    pairs
}

/// Indexes, constraints or sequences, each with its table. Their names are the module's and not the table's, and
/// those that come or go with their table need no step.
fn pair_up_parts<'a, T: 'a>(
    [old, new]: [&'a Schema; 2],
    parts: fn(&TableSchema) -> &[T],
    name: fn(&T) -> &Name,
) -> impl Iterator<Item = Pair<(&'a Name, &'a T)>> {
    let of = |schema: &'a Schema| {
        schema
            .tables
            .iter()
            .flat_map(move |table| parts(table).iter().map(move |part| (name(part), (&table.name, part))))
    };
    pair_up(of(old), of(new)).into_iter().filter(|pair| match pair {
        Pair::Removed((table, _)) => new.table(table).is_some(),
        Pair::Added((table, _)) => old.table(table).is_some(),
        Pair::Kept(..) => true,
    })
}

/// The column of this name, and its position. Of several with one canonical name, the server takes the last.
fn column_named<'a>(columns: &'a [Column], name: &Name) -> Option<(usize, &'a Column)> {
    columns.iter().enumerate().rfind(|(_, column)| column.name == *name)
}

impl Planner {
    /// The server spells out both types of each column that it compares, and panics if one contains itself.
    pub fn crash(old: &Schema, new: &Schema) -> Option<Crash> {
        let compare = |owner: &Name, before: &[Column], after: &[Column], is_view: bool| {
            before.iter().enumerate().find_map(|(position, before)| {
                let (_, after) = column_named(after, &before.name).filter(|&(at, _)| !is_view || at == position)?;
                let recursion =
                    Recursion::among([before], owner, old).or_else(|| Recursion::among([after], owner, new));
                Some(Crash::ComparesRecursion { recursion: recursion?, is_view })
            })
        };
        let in_view = old.views.iter().find_map(|before| {
            let after = new.view(&before.name)?;
            compare(&after.name, &before.columns, &after.columns, true)
                .or_else(|| compare(&after.name, &before.parameters, &after.parameters, true))
        });
        let mut tables = old.tables.iter().filter_map(|before| Some((before, new.table(&before.name)?)));
        in_view
            .or_else(|| tables.find_map(|(before, after)| compare(&after.name, &before.columns, &after.columns, false)))
    }

    pub fn compare(old: &Schema, new: &Schema) -> Planner {
        let mut planner = Planner::default();
        planner.views(old, new);
        planner.tables(old, new);
        planner.indexes([old, new]);
        planner.sequences([old, new]);
        planner.constraints([old, new]);
        planner.filters(old, new);
        planner
    }

    fn step(&mut self, kind: StepKind, name: &Name, table: Option<&Name>) {
        self.steps.push(Step { kind, name: name.clone(), column: None, table: table.cloned() });
        if matches!(
            kind,
            StepKind::RemoveView | StepKind::RemoveTable | StepKind::AddColumns | StepKind::ReschemaEventTable
        ) {
            self.disconnect();
        }
    }

    fn table_step(&mut self, kind: StepKind, table: &TableSchema) {
        self.step(kind, &table.name, Some(&table.name));
    }

    fn disconnect(&mut self) {
        self.step(StepKind::DisconnectAllUsers, &Name::default(), None);
    }

    fn views(&mut self, old: &Schema, new: &Schema) {
        for pair in pair_up(old.views.iter().map(|it| (&it.name, it)), new.views.iter().map(|it| (&it.name, it))) {
            match pair {
                Pair::Removed(view) => self.step(StepKind::RemoveView, &view.name, None),
                Pair::Added(view) => self.step(StepKind::AddView, &view.name, None),
                Pair::Kept(old, new) if self.keeps_shape(old, new) => self.step(StepKind::UpdateView, &new.name, None),
                Pair::Kept(_, view) => {
                    self.step(StepKind::RemoveView, &view.name, None);
                    self.step(StepKind::AddView, &view.name, None);
                }
            }
        }
    }

    fn keeps_shape(&mut self, old: &ViewSchema, new: &ViewSchema) -> bool {
        if let Some(path) = old.opaque_row.as_ref().or(new.opaque_row.as_ref()) {
            self.note_opaque(path, old.opaque_row == new.opaque_row, &format!("view `{}`", new.name), &new.at);
        }
        let mut same = |before: &[Column], after: &[Column]| {
            let stays =
                |(position, it): (usize, &Column)| column_named(after, &it.name).is_some_and(|(at, _)| at == position);
            before.len() == after.len()
                && before.iter().enumerate().all(stays)
                && before.iter().zip(after).all(|(before, after)| self.upgrade(&new.name, before, after).is_identity())
        };
        (old.is_anonymous, old.primary_key) == (new.is_anonymous, new.primary_key)
            && same(&old.columns, &new.columns)
            && same(&old.parameters, &new.parameters)
    }

    fn upgrade(&mut self, owner: &Name, old: &Column, new: &Column) -> Upgrade {
        let upgrade = Upgrade::between(&old.ty, &new.ty);
        if let Some(path) = upgrade.hinges_on.as_ref().or(new.ty.opaque()) {
            self.note_opaque(path, upgrade.hinges_on.is_none(), &format!("`{owner}.{}`", new.name), &new.at);
        }
        upgrade
    }

    fn note_opaque(&mut self, path: &Name, looks_unchanged: bool, user: &str, at: &Option<Location>) {
        let note = |ending| Unknown {
            reason: format!("{user} uses `{path}`, whose definition Rehearsal cannot see, {ending}"),
            at: at.clone(),
        };
        if looks_unchanged {
            self.assumptions.push(note("and takes to be unchanged"));
        } else {
            self.unknown.get_or_insert(note("so it cannot tell whether the server accepts the change"));
        }
    }

    fn tables(&mut self, old: &Schema, new: &Schema) {
        for pair in pair_up(old.tables.iter().map(|it| (&it.name, it)), new.tables.iter().map(|it| (&it.name, it))) {
            match pair {
                Pair::Removed(table) => self.table_step(StepKind::RemoveTable, table),
                Pair::Added(table) => self.table_step(StepKind::AddTable, table),
                Pair::Kept(old, new) => self.table(old, new),
            }
        }
    }

    fn table(&mut self, old: &TableSchema, new: &TableSchema) {
        if old.is_event != new.is_event {
            self.refusals.push(Refusal::ChangeEventFlag { table: new.name.clone() });
        }
        let changes = [
            (old.is_public != new.is_public).then_some(StepKind::ChangeAccess),
            (old.primary_key != new.primary_key).then_some(StepKind::ChangePrimaryKey),
            (old.accessor != new.accessor).then_some(StepKind::ChangeTableAccessorName),
            self.columns(old, new),
        ];
        changes.into_iter().flatten().for_each(|kind| self.table_step(kind, new));
        if old.schedule != new.schedule {
            old.schedule.iter().for_each(|it| self.step(StepKind::RemoveSchedule, &it.name, Some(&old.name)));
            new.schedule.iter().for_each(|it| self.step(StepKind::AddSchedule, &it.name, Some(&new.name)));
        }
    }

    /// The one step, if any, that gives the table its new columns.
    fn columns(&mut self, old: &TableSchema, new: &TableSchema) -> Option<StepKind> {
        let (mut refusals, mut is_grown, mut is_extended) = (Vec::new(), false, false);
        let table = || new.name.clone();
        for (position, before) in old.columns.iter().enumerate() {
            let column = || before.name.clone();
            let Some((moved_to, after)) = column_named(&new.columns, &before.name) else {
                refusals.push(Refusal::RemoveColumn { table: table(), column: column() });
                continue;
            };
            let Upgrade { grows, obstacles, .. } = self.upgrade(&new.name, before, after);
            is_grown |= grows;
            if grows && obstacles.is_empty() && !old.is_event && Upgrade::reshaping(&before.ty, &after.ty).is_some() {
                let reason = format!(
                    "the server's plan overlooks a change inside `{}.{}`, which garbles any value that is stored",
                    new.name, after.name
                );
                self.hazards.push(Unknown { reason, at: after.at.clone() });
            }
            let refuse = |change| Refusal::ChangeColumnType { table: table(), column: column(), change };
            refusals.extend(obstacles.into_iter().map(refuse));
            refusals.extend((moved_to != position).then(|| Refusal::ReorderTable { table: table(), column: column() }));
            if before.accessor != after.accessor {
                let kind = StepKind::ChangeColumnAccessorName;
                self.steps.push(Step { kind, name: table(), column: Some(column()), table: Some(table()) });
            }
        }
        for added in new.columns.iter().filter(|column| old.columns.iter().all(|it| it.name != column.name)) {
            is_extended = true;
            if added.default.is_none() {
                refusals.push(Refusal::AddColumn { table: table(), column: added.name.clone() });
            }
        }
        // An event table keeps no rows, so nothing is in the way of any change.
        if old.is_event {
            return (is_grown || is_extended || !refusals.is_empty()).then_some(StepKind::ReschemaEventTable);
        }
        self.refusals.extend(refusals);
        is_extended.then_some(StepKind::AddColumns).or(is_grown.then_some(StepKind::ChangeColumns))
    }

    fn indexes(&mut self, schemas: [&Schema; 2]) {
        for pair in pair_up_parts(schemas, |table| &table.indexes, |index| &index.name) {
            match pair {
                Pair::Removed((table, index)) => self.step(StepKind::RemoveIndex, &index.name, Some(table)),
                Pair::Added((table, index)) => self.step(StepKind::AddIndex, &index.name, Some(table)),
                Pair::Kept((from, old), (to, new)) => {
                    if old.accessor != new.accessor {
                        let (table, index) = (to.clone(), new.name.clone());
                        let (old, new) = (old.accessor.clone(), new.accessor.clone());
                        self.refusals.push(Refusal::ChangeIndexAccessor { table, index, old, new });
                    } else if (old.kind, &old.columns) != (new.kind, &new.columns) {
                        self.step(StepKind::RemoveIndex, &old.name, Some(from));
                        self.step(StepKind::AddIndex, &new.name, Some(to));
                    } else if old.source_name != new.source_name {
                        self.step(StepKind::ChangeIndexSourceName, &new.name, Some(from));
                    }
                }
            }
        }
    }

    fn sequences(&mut self, schemas: [&Schema; 2]) {
        for pair in pair_up_parts(schemas, |table| &table.sequences, |sequence| &sequence.name) {
            match pair {
                Pair::Removed((table, sequence)) => self.step(StepKind::RemoveSequence, &sequence.name, Some(table)),
                Pair::Added((table, sequence)) => self.step(StepKind::AddSequence, &sequence.name, Some(table)),
                Pair::Kept((from, old), (to, new)) if old != new => {
                    self.step(StepKind::RemoveSequence, &old.name, Some(from));
                    self.step(StepKind::AddSequence, &new.name, Some(to));
                }
                Pair::Kept(..) => {}
            }
        }
    }

    fn constraints(&mut self, schemas: [&Schema; 2]) {
        for pair in pair_up_parts(schemas, |table| &table.constraints, |constraint| &constraint.name) {
            match pair {
                Pair::Removed((table, it)) => self.step(StepKind::RemoveConstraint, &it.name, Some(table)),
                Pair::Added((table, it)) => self.step(StepKind::AddConstraint, &it.name, Some(table)),
                Pair::Kept((_, old), (table, new)) if old != new => {
                    self.refusals
                        .push(Refusal::ChangeUniqueConstraint { table: table.clone(), constraint: new.name.clone() });
                }
                Pair::Kept(..) => {}
            }
        }
    }

    /// Every filter is removed and added again, because the tables under it may have changed.
    fn filters(&mut self, old: &Schema, new: &Schema) {
        old.filters.iter().for_each(|filter| self.step(StepKind::RemoveRowLevelSecurity, &filter.sql, None));
        new.filters.iter().for_each(|filter| self.step(StepKind::AddRowLevelSecurity, &filter.sql, None));
        let is_kept = |sql: &Name| new.filters.iter().any(|filter| filter.sql == *sql);
        if old.filters.len() != new.filters.len() || !old.filters.iter().all(|filter| is_kept(&filter.sql)) {
            self.disconnect();
        }
    }
}
