//! Publishing to a database that exists: plan, environment, migration and views, in one transaction.

use super::connect::disconnect_all;
use super::install::{migrate, migration_fault, replace_environment};
use super::turn::Turn;
use crate::execute::{Executor, Fault, Result, refresh_all_views};
use crate::program::BuildMessage;
use crate::state::{Database, Module, Timers, Writes};
use crate::{Cause, Publish, Stage, Verdict, environment};
use rehearsal_database::migrate::{Failure, Plan, PlanError, StepKind};
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) fn update(
    turn: &mut Turn<'_>,
    database: Database,
    module: Rc<Module>,
    publish: &Publish,
) -> Result<Verdict> {
    let values = environment::requested(publish, &database.environment)
        .map_err(|refusal| Fault::rejected(&refusal).because(Cause::Environment(refusal)));
    if Rc::ptr_eq(&module, &database.module) {
        return update_environment(turn, database, values?);
    }
    // The command asks for the plan before it sends the publish, so a bad environment does not hide the plan.
    let plan = Plan::between(database.schema(), &module.schema).map(|mut plan| {
        // A change to whatever defines such a type is already among the report's assumptions.
        if module.build.opaque_types_are_unseen && database.module.build.opaque_types_are_unseen {
            plan.assumptions.clear();
        }
        show(turn, plan)
    });
    let values = values?;
    turn.executor.enter(Stage::Plan);
    let plan = plan.map_err(plan_fault)?;
    if plan.breaks_clients() && !publish.break_clients {
        let message = "Migration plan contains a client-breaking change which is disallowed under current policy";
        return Err(Fault::while_migrating(message).because(Cause::BreaksClients));
    }

    // The server compares every table with the running module before it migrates any.
    database.unrestored.forbid(|name| database.store.named(name).is_some())?;
    if let Some(first) = database.discrepancies.first() {
        return Err(Fault::unsupported(format!("{first}, and the server may refuse every publish for that")));
    }
    let old_instances = std::mem::take(&mut turn.executor.runtime.instances);
    let updated = turn.transact(database, |executor, database| {
        let before = database.clone();
        database.module = module;
        replace_environment(executor, database, values)?;
        migrate(executor, database, &plan)?;
        refresh_after_migration(executor, &before, database, &plan)?;
        database.timers = Timers::of(&database.store, executor.runtime.clock);
        executor.enter(Stage::Commit);
        Ok(())
    });
    if let Err(fault) = updated {
        turn.executor.runtime.instances = old_instances;
        if let Fault::Refused { verdict: Verdict::Rejected, cause: Some(cause), .. } = &fault
            && matches!(**cause, Cause::LostView(_))
        {
            turn.committed()?.unrestored.include(&plan);
        }
        return Err(fault);
    }
    if !plan.breaks_clients() {
        return Ok(Verdict::UpdatePerformed);
    }
    disconnect_all(turn).map(|()| Verdict::UpdatePerformedWithClientDisconnect)
}

fn show(turn: &mut Turn<'_>, plan: Plan) -> Rc<Plan> {
    let Executor { outcome, report, .. } = &mut turn.executor;
    outcome.steps = plan.steps.iter().map(ToString::to_string).collect();
    outcome.breaks_clients = plan.breaks_clients();
    report.plan_text = Some(plan.text());
    let doubts = plan.assumptions.iter().chain(&plan.hazards).cloned();
    report.assumptions.extend(doubts.map(|it| BuildMessage::new(it.reason, it.at)));
    turn.evidence.plan.insert(Rc::new(plan)).clone()
}

fn plan_fault(error: PlanError) -> Fault {
    match error {
        PlanError::Opaque(unknown) => unknown.into(),
        PlanError::Refused(refusals) => {
            Fault::refused(Verdict::AutoMigrateError, &refusals).because(Cause::Refused(refusals))
        }
        PlanError::Crash(crash) => migration_fault(Failure::Crash(crash)),
        PlanError::Unprintable(recursion) => Fault::rejected("Failed to format migration plan: Type resolution failed")
            .because(Cause::Unprintable(*recursion)),
    }
}

/// A publish of the running binary, which can change only the environment.
fn update_environment(turn: &mut Turn<'_>, database: Database, values: BTreeMap<String, String>) -> Result<Verdict> {
    if values == *database.environment {
        return Ok(Verdict::NoUpdateNeeded);
    }
    turn.transact(database, |executor, database| {
        replace_environment(executor, database, values)?;
        executor.enter(Stage::Views);
        refresh_all_views(executor, database).map_err(|fault| {
            fault.reworded(|_, _| Fault::while_migrating("view evaluation failed during environment publication"))
        })?;
        executor.enter(Stage::Commit);
        Ok(())
    })?;
    Ok(Verdict::UpdatePerformed)
}

/// All materialized views run, or none. If clients are to be disconnected, they run only if the publish has written to
/// something that one of them read.
fn refresh_after_migration(executor: &mut Executor, before: &Database, database: &mut Database, plan: &Plan) -> Result {
    // The server takes any change to a table for a write to it, even adding the filter that it had before.
    let guarded = database.filters.iter().map(|(table, _)| table);
    let altered = plan.steps.iter().filter_map(|step| step.table.as_ref()).chain(guarded);
    let altered = altered.filter_map(|table| database.store.position(table));
    let mut writes = Writes::between(&before.store, &database.store, altered);
    writes.environment = before.environment != database.environment;
    let is_reached = before.views.instances.values().any(|instance| instance.read_set.is_reached_by(&writes));
    let keeps_a_view = plan.steps.iter().any(|step| step.kind == StepKind::UpdateView);
    if !is_reached && (plan.breaks_clients() || !keeps_a_view) {
        return Ok(());
    }
    executor.enter(Stage::Views);
    refresh_all_views(executor, database).map_err(|fault| {
        fault.reworded(|failure, trapped| match trapped {
            true => Fault::while_migrating("Trapped while evaluating views during database update"),
            false => Fault::while_migrating(format!(
                "Views evaluation did not complete successfully during database update: {failure:?}"
            )),
        })
    })
}
