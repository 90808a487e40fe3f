//! A publish: building the module, and making a database for it. Updates are in [`update`](super::update).

use super::install::{add_filter, replace_environment};
use super::turn::Turn;
use super::update::update;
use crate::execute::{CallFailure, Executor, Fault, Result, run_lifecycle};
use crate::program::{BuildFailure, Unseen};
use crate::state::{Database, Module, Sender};
use crate::{Cause, Publish, Server, Stage, Verdict};
use rehearsal_database::migrate::{Failure, check_creation};
use rehearsal_database::schema::Lifecycle;
use std::rc::Rc;

pub(super) fn publish(turn: &mut Turn<'_>, publish: &Publish) -> Result<Verdict> {
    let module = build(turn.before, &mut turn.executor, publish)?;
    if publish.delete_data {
        // The old database is gone whatever becomes of the new one.
        let deleted = turn.database.take();
        turn.executor.outcome.disconnected.extend(deleted.iter().flat_map(|database| database.clients.keys().cloned()));
    }
    let module = module?;
    turn.evidence.schema = Some(module.schema.clone());
    match turn.database.clone() {
        Some(database) => update(turn, database, module, publish),
        None => create(turn, module, publish),
    }
}

/// The outer result fails if the module never reaches the server, as when it does not compile. The inner one fails if
/// the server refuses it. They differ under `delete_data`, where only the second loses the old database.
pub(super) fn build(server: &Server, executor: &mut Executor, publish: &Publish) -> Result<Result<Rc<Module>>> {
    let Publish { module: name, build: options, .. } = publish;
    let artifact = server.artifact(name).cloned();
    let artifact = artifact.ok_or_else(|| Fault::rejected(format!("there is no module `{name}`")))?;
    executor.enter(Stage::Compile);
    let running = server.database.as_ref().map(|database| &database.module);
    let build = match running {
        Some(running) if (&running.artifact, &running.options) == (&artifact, options) => running.build.clone(),
        _ => server.languages().build(&artifact, options),
    };
    let Executor { outcome, report, .. } = executor;
    report.refusals.clone_from(&build.refusals);
    report.assumptions.clone_from(&build.assumptions);
    let program = match build.program.clone() {
        Ok(program) => program,
        Err(BuildFailure::Unsupported(unsupported)) => return Err(Fault::Unsupported(unsupported)),
        Err(BuildFailure::Errors(errors)) => {
            outcome.at = errors.iter().filter_map(|error| Some(error.at.as_ref()?.to_string())).collect();
            report.compile_errors = errors;
            return Err(Fault::refused(Verdict::CompileError, report.compile_errors.iter().map(|it| &it.message)));
        }
        Err(BuildFailure::Unloadable(error)) => {
            executor.enter(Stage::Validate);
            return Ok(Err(Fault::rejected(&error.message).because(Cause::Unloadable(*error))));
        }
    };
    report.assumptions.extend(Unseen::doubts(running.map(|it| &it.build.unseen[..]), &build.unseen));
    executor.enter(Stage::Validate);
    if let Some(running) = running.filter(|running| running.program.fingerprint() == program.fingerprint()) {
        return Ok(Ok(running.clone()));
    }
    Ok(match program.declarations().validate() {
        Ok(schema) => {
            let (schema, options) = (Rc::new(schema), options.clone());
            Ok(Rc::new(Module { name: name.clone(), artifact, options, program, schema, build }))
        }
        Err(invalid) => Err(Fault::rejected(&invalid).because(Cause::Invalid(invalid))),
    })
}

fn create(turn: &mut Turn<'_>, module: Rc<Module>, publish: &Publish) -> Result<Verdict> {
    turn.executor.runtime.take_id();
    turn.executor.runtime.instances = Default::default();
    let created = turn.transact(Database::new(module.clone()), |executor, database| {
        executor.enter(Stage::Migrate);
        check_creation(&module.schema).map_err(|failure| match failure {
            Failure::Unknown(unknown) => unknown.into(),
            _ => Fault::rejected(failure.with_causes()).because(Cause::Migration(failure)),
        })?;
        for sql in module.schema.filters.iter().map(|filter| &filter.sql) {
            add_filter(database, sql, |error| {
                Fault::rejected(format!("failed to create row-level security: `{sql}`: {error}"))
            })?;
        }
        replace_environment(executor, database, publish.env.clone())?;
        if !publish.skip_init && module.schema.lifecycle_reducer(Lifecycle::Init).is_some() {
            executor.enter(Stage::Init);
            run_lifecycle(executor, database, Lifecycle::Init, &Sender::owner(), None)?;
        }
        executor.enter(Stage::Commit);
        Ok(())
    });
    created.map(|()| Verdict::Created).map_err(|fault| {
        // The log belongs to the database, and there is none. The report still has each call's lines.
        turn.executor.outcome.logs.clear();
        fault.reworded(|failure, _| match failure {
            CallFailure::Failed(message) => Fault::rejected(message),
            CallFailure::BudgetExceeded => Fault::rejected("init reducer ran out of energy"),
        })
    })
}
