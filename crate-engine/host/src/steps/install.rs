//! What a publish does inside its transaction, to a new database or to one that exists.

use crate::execute::{Executor, Fault, Result};
use crate::state::{Database, Sender};
use crate::{Cause, Stage, environment};
use rehearsal_database::migrate::{Failure, Plan, Step, StepKind};
use rehearsal_database::sql;
use rehearsal_database::value::Name;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Stores values, if they suit the database's module.
pub(super) fn replace_environment(
    executor: &mut Executor,
    database: &mut Database,
    values: BTreeMap<String, String>,
) -> Result {
    executor.enter(Stage::Environment);
    executor.report.env_changes = environment::changes(&database.environment, &values);
    environment::check(&values, &database.schema().environment).map_err(|refusal| {
        Fault::rejected(format!("couldn't validate schema: {refusal}")).because(Cause::Environment(refusal))
    })?;
    database.environment = Rc::new(values);
    Ok(())
}

/// Checks a rule of row-level security against the tables as they are now, and puts it in force.
pub(super) fn add_filter(database: &mut Database, sql: &Name, refusal: impl FnOnce(&str) -> Fault) -> Result {
    let guarded = database.binder(&Sender::owner()).filter(sql).map_err(|error| match error {
        sql::Error::Refused(error) => refusal(&error).because(Cause::Filter { sql: sql.to_string(), error }),
        unsupported => unsupported.into(),
    })?;
    database.filters.push((guarded.schema.name.clone(), sql.clone()));
    Ok(())
}

/// Runs a plan's steps, up to the first that fails.
pub(super) fn migrate(executor: &mut Executor, database: &mut Database, plan: &Plan) -> Result {
    executor.enter(Stage::Migrate);
    plan.precheck(&database.store).map_err(migration_fault)?;
    for (position, step) in plan.steps.iter().enumerate() {
        run_step(database, plan, step).inspect_err(|_| executor.report.failed_step = Some(position))?;
    }
    plan.finish(&mut database.store).map_err(migration_fault)
}

/// The plan changes the store. What is left to do here concerns views, subscriptions and filters.
fn run_step(database: &mut Database, plan: &Plan, step: &Step) -> Result {
    let name = &step.name;
    if matches!(step.kind, StepKind::AddView | StepKind::AddTable) && database.views.catalog.is_taken(name) {
        return Err(Fault::unsupported(format!("a view that has drifted from the module holds the name `{name}`")));
    }
    let views = database.views.catalog.backings().map(|backing| &*backing.view);
    plan.run(step, &mut database.store, views).map_err(migration_fault)?;
    match step.kind {
        StepKind::RemoveView => database.drop_view(name).ok_or_else(|| {
            let fault = Fault::while_migrating(format!("RemoveView: view `{name}` not found in database"));
            fault.because(Cause::LostView(name.to_string()))
        })?,
        StepKind::AddView => {
            if let Some(view) = plan.new.view(name) {
                database.views.catalog.add(view, database.store.take_table_id());
            }
        }
        StepKind::RemoveIndex => {
            if let Some(table) = step.table.as_ref().and_then(|table| database.store.named(table)) {
                database.note_lost_index(table.id, name);
            }
        }
        StepKind::RemoveRowLevelSecurity => database.filters.retain(|(_, sql)| sql != name),
        StepKind::AddRowLevelSecurity => add_filter(database, name, |error| Fault::while_migrating(error))?,
        _ => {}
    }
    Ok(())
}

/// A crash is no result of the migration's: the whole request fails.
pub(super) fn migration_fault(failure: Failure) -> Fault {
    match failure {
        Failure::Unknown(unknown) => unknown.into(),
        Failure::Crash(_) => Fault::rejected(&failure).because(Cause::Migration(failure)),
        _ => Fault::while_migrating(&failure).because(Cause::Migration(failure)),
    }
}
