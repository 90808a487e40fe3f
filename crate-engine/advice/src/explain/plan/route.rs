//! Which tables have to move, and under which names.
//!
//! The server reports only the first kind of failure that it meets, and some depend on the rows. So the first stage is
//! published again and again, and each table that fails it joins those that move.

use super::Player;
use crate::explain::case::Case;
use crate::explain::words::names;
use rehearsal_database::migrate::{Failure, Move, Origin};
use rehearsal_database::schema::{CasePolicy, Function, Schema, TableSchema};
use rehearsal_database::value::Name;
use rehearsal_host::program::{Change, Source, Staging};
use rehearsal_host::{Cause, Verdict};
use rehearsal_session::Moment;
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct Route {
    /// The wanted module, with any table that it has lost and whose rows have nowhere to go.
    pub end: Source,
    pub kept: Vec<Name>,
    /// The first stage.
    pub there: Staging,
}

impl Route {
    /// The route, and a player who has published its first stage. `None` if moving rows does not help.
    pub fn find<'a>(case: &'a Case) -> Option<(Self, Player<'a>)> {
        let is_about_tables =
            matches!(case.evidence.cause.as_ref()?, Cause::Refused(_) | Cause::Migration(_) | Cause::BreaksClients);
        let (old, schema) =
            (case.old_schema()?, case.evidence.schema.as_ref().filter(|it| is_about_tables && !it.is_1x)?);
        let ((editor, source), start) = (case.editor()?, Player::new(case)?);
        let mut route = Self { end: source.clone(), kept: Vec::new(), there: staging(old, schema, &BTreeSet::new()) };
        let mut moved = BTreeSet::new();
        loop {
            let mut player = start.clone();
            let there = Some(&route.there).filter(|_| !moved.is_empty());
            let title = format!("Move the rows out of {}", names(route.there.moves.iter().map(|it| &it.from.name)));
            let Err(failed) = player.try_stage(title, &route, there)? else {
                return (!moved.is_empty()).then_some((route, player));
            };
            let known = moved.len() + route.kept.len();
            for table in culprits(&failed).iter().filter_map(|name| old.table(name)).filter(|it| !it.is_event) {
                if successor(old, schema, table).is_some() {
                    moved.insert(table.name.clone());
                } else if !route.kept.contains(&table.name) {
                    let keep = Change::KeepTable { published: table, policy: schema.case_policy };
                    route.end = editor.rewrite(keep, &route.end, None).into_iter().next()?.source;
                    route.kept.push(table.name.clone());
                }
            }
            (moved.len() + route.kept.len() > known).then_some(())?;
            route.there = staging(old, schema, &moved);
        }
    }

    /// The wanted module's own names.
    pub fn wanted(&self) -> Staging {
        Staging { detours: Vec::new(), functions: Vec::new(), moves: Vec::new(), ..self.there.clone() }
    }

    /// The second stage, unless that is the last.
    pub fn detour(&self) -> Option<Staging> {
        let detours = self.there.detours.clone();
        let functions = scheduled_functions(&self.there.schema, detours.iter());
        (!detours.is_empty()).then(|| Staging { detours, functions, ..self.wanted() })
    }

    /// The third stage, after the second has made the schema `running`.
    pub fn back(&self, running: &Schema) -> Staging {
        let moves = self.there.moves.iter().filter_map(|moving| {
            let table = &moving.targets.first().filter(|it| self.there.is_detoured(&it.table))?.table;
            Some(Move::new(moving.stem.clone(), running.table(&self.there.name_of(table))?, table, &[]))
        });
        Staging { moves: moves.collect(), ..self.wanted() }
    }
}

fn culprits(failed: &Moment) -> Vec<Name> {
    match (&failed.evidence.cause, failed.outcome.result) {
        (Some(Cause::Refused(refusals)), _) => refusals.iter().map(|refusal| refusal.table().clone()).collect(),
        (Some(Cause::Migration(Failure::SequenceInUse { table, .. })), _) => vec![table.name.clone()],
        (Some(Cause::Migration(_)), Verdict::ErrorExecutingMigration | Verdict::Rejected) => {
            let step =
                failed.evidence.plan.as_ref().zip(failed.report.failed_step).and_then(|(plan, at)| plan.steps.get(at));
            Vec::from_iter(step.and_then(|step| step.table.clone()))
        }
        _ => Vec::new(),
    }
}

/// The wanted table that takes an old one's place: its namesake, or else the new one that is most like it.
fn successor<'a>(old: &Schema, wanted: &'a Schema, table: &TableSchema) -> Option<&'a Rc<TableSchema>> {
    let row = |table: &TableSchema| table.row_name.as_ref().map(|row| row.name.clone());
    let likeness = |new: &&Rc<TableSchema>| {
        let shared = table.columns.iter().filter(|it| new.column_position(&it.name).is_some()).count();
        let is_alike = shared == table.columns.len() || 2 * shared > table.columns.len().max(new.columns.len());
        (
            new.accessor == table.accessor,
            row(new).is_some() && row(new) == row(table),
            if is_alike { shared } else { 0 },
        )
    };
    let renamed = || added(old, wanted).filter(|new| likeness(new) > (false, false, 0)).max_by_key(likeness);
    wanted.table(&table.name).or_else(renamed).filter(|new| !new.is_event)
}

fn added<'a>(old: &Schema, wanted: &'a Schema) -> impl Iterator<Item = &'a Rc<TableSchema>> {
    wanted.tables.iter().filter(|new| old.table(&new.name).is_none() && !new.is_event)
}

/// The first stage, if the old tables of these names move.
fn staging(old: &Schema, schema: &Rc<Schema>, moved: &BTreeSet<Name>) -> Staging {
    let pairs =
        moved.iter().filter_map(|name| old.table(name)).filter_map(|it| Some((it, successor(old, schema, it)?)));
    let pairs: Vec<_> = pairs.collect();
    let mut free: Vec<_> = added(old, schema).filter(|new| pairs.iter().all(|(_, to)| to.name != new.name)).collect();
    let mut moves = Vec::new();
    for &(from, to) in &pairs {
        let stem = unused([old, schema], |number| format!("{}{number}", to.name), &["_old", "_new", "_batch"]);
        let from = &respelled(from, schema.case_policy);
        let moving = |split_off: &[&Rc<TableSchema>]| Move::new(stem.as_str().into(), from, to, split_off);
        // A new table that merely shares a column's name would have other columns that no old row can fill.
        let is_split_off = |table: &mut &Rc<TableSchema>| {
            table.schedule.is_none()
                && moving(&[*table]).targets.get(1).is_some_and(|it| it.origins.iter().all(Origin::is_known))
        };
        moves.push(moving(&Vec::from_iter(free.extract_if(.., is_split_off))));
    }

    let function = |table: &TableSchema| table.schedule.as_ref().map(|schedule| schedule.function.clone());
    let shares_a_name = |from: &TableSchema, to: &TableSchema| {
        from.name == to.name
            || (function(from).is_some() && function(from) == function(to))
            || from.indexes.iter().any(|index| to.indexes.iter().any(|it| it.name == index.name))
    };
    let detours: Vec<_> =
        pairs.iter().filter(|(from, to)| shares_a_name(from, to)).map(|&(_, to)| to.clone()).collect();
    let functions = scheduled_functions(schema, detours.iter().chain(pairs.iter().map(|(from, _)| *from)));
    let is_free = |suffix: &String| detours.iter().all(|it| !is_taken([old, schema], &format!("{}{suffix}", it.name)));
    let suffix = (2..).map(|number| format!("_v{number}")).find(is_free).unwrap_or_default();
    Staging { schema: schema.clone(), suffix, detours, functions, moves }
}

/// The table with accessors that still give its columns their names, should the case policy have changed.
fn respelled(table: &TableSchema, policy: CasePolicy) -> Rc<TableSchema> {
    let mut table = table.clone();
    table
        .columns
        .iter_mut()
        .filter(|it| policy.canonical(&it.accessor) != it.name)
        .for_each(|it| it.accessor = it.name.clone());
    table.into()
}

/// The wanted functions that have the name which one of these tables is scheduled for.
fn scheduled_functions<'a>(schema: &Schema, tables: impl Iterator<Item = &'a Rc<TableSchema>>) -> Vec<Function> {
    let names: BTreeSet<&Name> = tables.filter_map(|table| Some(&table.schedule.as_ref()?.function)).collect();
    schema.reducers.iter().chain(&schema.procedures).filter(|it| names.contains(&it.name)).cloned().collect()
}

fn is_taken(schemas: [&Schema; 2], name: &str) -> bool {
    schemas.iter().any(|it| it.tables.iter().any(|table| table.answers_to(name)) || it.view(name).is_some())
}

/// The first of `player`, `player_2` and so on that is free with each of these endings.
fn unused(schemas: [&Schema; 2], stem: impl Fn(&str) -> String, endings: &[&str]) -> String {
    let mut stems = [stem("")].into_iter().chain((2..).map(|number| stem(&format!("_{number}"))));
    stems.find(|stem| endings.iter().all(|it| !is_taken(schemas, &format!("{stem}{it}")))).unwrap_or_default()
}
