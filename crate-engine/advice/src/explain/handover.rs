//! A way through as a scenario that stands alone, and holds nothing private. The real server can play it too.

use super::Fix;
use rehearsal_database::data::Generate;
use rehearsal_database::schema::{Column, Schema, TableSchema};
use rehearsal_database::store::Store;
use rehearsal_database::value::{Row, Value};
use rehearsal_host::program::{Artifact, Change, Editor, Source};
use rehearsal_host::{Action, Publish, Server};
use rehearsal_session::{Moment, Scenario, Session};
use std::rc::Rc;

/// How many rows each table gets in each try. Made-up rows may not fit a narrower type, and fewer are likelier to.
const ROWS: [u64; 12] = [3, 3, 3, 3, 2, 2, 1, 1, 1, 1, 1, 0];
const EXAMPLE: &str = "example";
/// A day in microseconds, so that no scheduled row falls due while the scenario plays.
const INTERVAL: i64 = 86_400_000_000;

/// Plays the deployed module with a few made-up rows in each table that changes, and then the fix in place of `publish`.
///
/// Each step expects what it gives, up to the first that fails. `None` if either module is in a form that has no editor.
pub fn rehearsal_of(publish: &Moment, fix: Option<&Fix>) -> Option<Scenario> {
    let is_waiting = fix.and_then(|fix| fix.plan.as_ref()).is_some_and(|plan| !plan.gaps.is_empty());
    let mut tries = (0..).zip(ROWS).filter_map(|(seed, rows)| attempt(publish, fix, seed, rows));
    tries.find(|scenario| is_waiting || scenario.steps.iter().all(|step| step.expect.is_some()))
}

fn attempt(publish: &Moment, fix: Option<&Fix>, seed: u64, rows: u64) -> Option<Scenario> {
    let (old, wanted, before) = (publish.before.schema()?, publish.evidence.schema.as_ref()?, &publish.before);
    let moved = fix.and_then(|fix| fix.plan.as_ref()?.stages.first()).map_or(&[][..], |stage| &stage.empties);
    let is_altered = |table: &&Rc<TableSchema>| {
        let stays = |new: &TableSchema| {
            new.types().count() == table.columns.len() && new.types().zip(table.types()).all(|(a, b)| a.same_shape(b))
        };
        moved.iter().any(|it| **it == *table.name) || wanted.table(&table.name).is_some_and(|new| !stays(new))
    };
    let altered: Vec<&TableSchema> =
        old.tables.iter().filter(|it| !it.is_event).filter(is_altered).map(|it| &**it).collect();

    let editor_of = |artifact: &Artifact| before.languages().of(artifact)?.editor();
    let (editor, mut source) = match before.running_artifact()? {
        deployed if deployed.source().is_some() => (editor_of(deployed)?, deployed.to_files()),
        _ => stand_in(editor_of(publish.artifact()?)?, old)?,
    };
    let (deployed, mut calls) = (Publish { module: "deployed".into(), ..before.running_publish()? }, Vec::new());
    let mut store = Store::new(old);
    for Generate { table, rows, seed } in (Generate { table: String::new(), rows, seed }).for_each(altered.clone()) {
        // Each edit moves the places of what follows it, so the schema is read afresh.
        let schema = schema_of(before, &source.clone().into(), &deployed)?;
        let position = Generate { table: table.clone(), rows, seed }.apply(&mut store).ok()?;
        let (made, reducer) = (store.table(position)?, format!("add_{table}_examples"));
        let rows: Vec<Row> = made.scan().map(|row| insertable(made.schema(), &row)).collect();
        let change = Change::AddRows { table: schema.table(&table)?, rows: &rows, reducer: &reducer };
        source = editor.rewrite(change, &source, None).into_iter().next()?.source;
        calls.push(Action::call(&schema.case_policy.canonical(&reducer), "[]"));
    }

    let mut session = Session::with_languages(before.languages().clone());
    session.define(&deployed.module, source.into());
    let mut way: Vec<Action> =
        fix.map_or(std::slice::from_ref(&publish.step), |fix| &fix.steps).iter().map(|it| it.action.clone()).collect();
    way.retain(|action| matches!(action, Action::Publish(_) | Action::Call { .. }));
    way.dedup();
    for action in &way {
        if let Action::Publish(Publish { module, .. }) = action {
            let edited = fix.and_then(|fix| fix.modules.get(module)).cloned().map(Artifact::from);
            session.define(module, edited.or_else(|| Some(before.artifact(module)?.to_files().into()))?);
        }
    }
    let arrived = fix.and_then(|fix| fix.plan.as_ref()).into_iter().flat_map(|plan| &plan.proof).map(|it| &*it.to);
    let staying = altered.iter().map(|it| &*it.name).filter(|name| moved.iter().all(|it| it != name));
    let select = |table: &str| Action::sql(&format!("SELECT * FROM \"{table}\""));
    let opening = [Action::Publish(deployed)].into_iter().chain(calls).chain(altered.iter().map(|it| select(&it.name)));
    for action in opening.chain(way).chain(arrived.chain(staying).map(select)) {
        session.play(with_examples(session.server(), action)?);
    }

    let mut scenario =
        Scenario { title: fix.map_or("Publish as it is".into(), |fix| fix.title.clone()), ..session.scenario() };
    let results = session.timeline().map(|moment| moment.outcome.result).take_while(|result| result.passed());
    scenario.steps.iter_mut().zip(results).for_each(|(step, result)| step.expect = Some(result));
    Some(scenario)
}

/// A module that has only the deployed tables, for one whose source is not at hand.
fn stand_in(editor: &'static dyn Editor, schema: &Schema) -> Option<(&'static dyn Editor, Source)> {
    let keep = |source: Source, table: &Rc<TableSchema>| {
        let change = Change::KeepTable { published: table, policy: schema.case_policy };
        Some(editor.rewrite(change, &source, None).into_iter().next()?.source)
    };
    Some((editor, schema.tables.iter().filter(|it| !it.is_event).try_fold(editor.blank(schema.case_policy), keep)?))
}

fn schema_of(server: &Server, artifact: &Artifact, publish: &Publish) -> Option<Schema> {
    server.languages().build(artifact, &publish.build).program.ok()?.declarations().validate().ok()
}

/// The row with its numbers left to the sequences, and with no time that comes soon.
fn insertable(table: &TableSchema, row: &[Value]) -> Row {
    let cell = |(position, (value, column)): (usize, (&Value, &Column))| match &table.schedule {
        Some(schedule) if schedule.at_column == position => Value::sum(0, Value::Int(INTERVAL)),
        _ if table.is_numbered(position) => column.ty.zero().unwrap_or_default(),
        _ => value.clone(),
    };
    row.iter().zip(&table.columns).enumerate().map(cell).collect()
}

/// A publish with made-up values in the place of all that it brings, and for each key that its module requires.
fn with_examples(server: &Server, action: Action) -> Option<Action> {
    let Action::Publish(mut publish) = action else { return Some(action) };
    publish.build.env.values_mut().for_each(|value| *value = EXAMPLE.into());
    let schema = schema_of(server, server.artifact(&publish.module)?, &publish)?;
    let required = schema.environment.iter().filter(|key| !key.is_optional);
    let value = |allowed: &Option<Vec<String>>| allowed.iter().flatten().next().cloned().unwrap_or(EXAMPLE.into());
    publish.env = required.map(|key| (key.name.to_string(), value(&key.allowed))).collect();
    Some(Action::Publish(Publish { unset_env: Vec::new(), replace_env: false, ..publish }))
}
