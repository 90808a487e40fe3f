//! Publishing to a database that exists: plan, environment, migration and views, in one transaction.

use super::database::{Database, Module};
use super::read_set::Writes;
use super::turn::{Fault, Result, Turn};
use super::{Cause, Publish, Stage, Verdict, environment};
use crate::program::BuildMessage;
use rehearsal_database::migrate::{Failure, Migration, Plan, PlanError, Step, StepKind};
use std::collections::BTreeMap;
use std::rc::Rc;

impl Turn {
    pub fn update(&mut self, database: Database, module: Rc<Module>, publish: &Publish) -> Result<Verdict> {
        if Rc::ptr_eq(&module, &database.module) {
            let values = self.requested_environment(&database, publish)?;
            return self.update_environment(database, values);
        }
        // The plan is shown before the request is sent, so it is there even when the request is unsound.
        let plan = Plan::between(database.schema(), &module.schema).map(|mut plan| {
            // A change to whatever defines such a type is already among the report's assumptions.
            if module.build.opaque_types_are_unseen && database.module.build.opaque_types_are_unseen {
                plan.assumptions.clear();
            }
            self.show(plan)
        });
        let values = self.requested_environment(&database, publish)?;
        self.enter(Stage::Plan);
        let plan = plan.map_err(|error| match error {
            PlanError::Opaque(unknown) => unknown.into(),
            PlanError::Refused(refusals) => {
                let messages = refusals.iter().map(ToString::to_string).collect();
                self.blame(Cause::Refused(refusals), Fault::Refused(Verdict::AutoMigrateError, messages))
            }
        })?;
        if plan.breaks_clients() && !publish.break_clients {
            let message = "Migration plan contains a client-breaking change which is disallowed under current policy";
            return Err(self.blame(Cause::BreaksClients, Fault::while_migrating(message)));
        }

        // The server compares every table with the running module before it migrates any.
        database.unrestored.forbid(|name| database.store.named(name).is_some())?;
        let old_statics = std::mem::take(&mut self.server.statics);
        let updated = self.transact(database, |turn, database| {
            let before = database.clone();
            database.module = module;
            turn.replace_environment(database, values)?;
            turn.migrate(database, &plan)?;
            turn.refresh_after_migration(&before, database, &plan)?;
            database.restart_timers(turn.server.clock);
            turn.enter(Stage::Commit);
            Ok(())
        });
        if let Err(fault) = updated {
            self.server.statics = old_statics;
            if let (Fault::Refused(Verdict::Rejected, _), Some(Cause::LostView(_))) = (&fault, &self.evidence.cause) {
                self.database()?.unrestored.include(&plan);
            }
            return Err(fault);
        }
        if !plan.breaks_clients() {
            return Ok(Verdict::UpdatePerformed);
        }
        self.disconnect_all().map(|()| Verdict::UpdatePerformedWithClientDisconnect)
    }

    fn show(&mut self, plan: Plan) -> Rc<Plan> {
        self.outcome.steps = plan.steps.iter().map(ToString::to_string).collect();
        self.outcome.breaks_clients = plan.breaks_clients();
        self.report.plan_text = Some(plan.text());
        let assumptions = plan.assumptions.iter().cloned();
        self.report.assumptions.extend(assumptions.map(|it| BuildMessage::new(it.reason, it.at)));
        self.evidence.plan.insert(Rc::new(plan)).clone()
    }

    fn requested_environment(&mut self, database: &Database, publish: &Publish) -> Result<BTreeMap<String, String>> {
        environment::requested(publish, &database.environment)
            .map_err(|refusal| self.blame(Cause::Environment(refusal.clone()), Fault::rejected(refusal)))
    }

    fn update_environment(&mut self, database: Database, values: BTreeMap<String, String>) -> Result<Verdict> {
        if values == *database.environment {
            return Ok(Verdict::NoUpdateNeeded);
        }
        self.transact(database, |turn, database| {
            turn.replace_environment(database, values)?;
            turn.enter(Stage::Views);
            turn.refresh_all_views(database).map_err(|fault| {
                fault.reworded(|_, _| Fault::while_migrating("view evaluation failed during environment publication"))
            })?;
            turn.enter(Stage::Commit);
            Ok(())
        })?;
        Ok(Verdict::UpdatePerformed)
    }

    fn migrate(&mut self, database: &mut Database, plan: &Plan) -> Result {
        self.enter(Stage::Migrate);
        let mut migration = plan.begin(&database.store).map_err(|failure| self.migration_fault(failure))?;
        for (position, step) in plan.steps.iter().enumerate() {
            self.run_step(database, &mut migration, step).inspect_err(|_| self.report.failed_step = Some(position))?;
        }
        database.store = migration.finish();
        Ok(())
    }

    fn run_step(&mut self, database: &mut Database, migration: &mut Migration<'_>, step: &Step) -> Result {
        let name = &step.name;
        match step.kind {
            StepKind::RemoveView => database.drop_view(name).ok_or_else(|| {
                let fault = Fault::while_migrating(format!("RemoveView: view `{name}` not found in database"));
                self.blame(Cause::LostView(name.to_string()), fault)
            })?,
            StepKind::AddView | StepKind::AddTable if database.views.catalog.is_taken(name) => {
                return Err(Fault::unsupported(format!(
                    "a view that has drifted from the module holds the name `{name}`"
                )));
            }
            StepKind::AddView => {
                if let Some(view) = database.module.schema.view(name) {
                    // The migration takes the same number from its own copy of the store.
                    database.views.catalog.add(view, database.store.take_table_id());
                }
            }
            StepKind::RemoveIndex => {
                if let Some(table) = step.table.as_ref().and_then(|table| database.store.named(table)) {
                    database.note_lost_index(table.id, name);
                }
            }
            StepKind::RemoveRowLevelSecurity => database.filters.retain(|(_, sql)| sql != name),
            StepKind::AddRowLevelSecurity => self.add_filter(database, name, Fault::while_migrating)?,
            _ => {}
        }
        migration.run(step).map_err(|failure| self.migration_fault(failure))?;
        database.store = migration.store().clone();
        Ok(())
    }

    fn migration_fault(&mut self, failure: Failure) -> Fault {
        match failure {
            Failure::Unknown(unknown) => unknown.into(),
            failure => self.blame(Cause::Migration(failure.clone()), Fault::while_migrating(failure)),
        }
    }

    /// All materialized views run, or none. If clients are to be disconnected, they run only if the publish has
    /// written to something that one of them read.
    fn refresh_after_migration(&mut self, before: &Database, database: &mut Database, plan: &Plan) -> Result {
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
        self.enter(Stage::Views);
        self.refresh_all_views(database).map_err(|fault| {
            fault.reworded(|failure, trapped| match trapped {
                true => Fault::while_migrating("Trapped while evaluating views during database update"),
                false => Fault::while_migrating(format!(
                    "Views evaluation did not complete successfully during database update: {failure:?}"
                )),
            })
        })
    }
}
