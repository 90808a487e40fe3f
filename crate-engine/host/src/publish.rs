//! A publish: building the module, and making a database for it. Updates are in [`update`](super::update).

use super::clients::Sender;
use super::database::{Database, Module};
use super::invoke::Statics;
use super::turn::{CallFailure, Fault, Result, Turn};
use super::{Cause, Publish, Stage, Verdict, environment};
use crate::program::{BuildFailure, Unseen};
use rehearsal_database::schema::Lifecycle;
use rehearsal_database::sql;
use rehearsal_database::value::Name;
use std::collections::BTreeMap;
use std::rc::Rc;

impl Turn {
    pub fn publish(&mut self, publish: &Publish) -> Result<Verdict> {
        let module = self.build(publish)?;
        if publish.delete_data {
            // The old database is gone whatever becomes of the new one.
            let deleted = self.server.database.take();
            self.outcome.disconnected.extend(deleted.iter().flat_map(|database| database.clients.keys().cloned()));
        }
        let module = module?;
        self.evidence.schema = Some(module.schema.clone());
        match self.server.database.clone() {
            Some(database) => self.update(database, module, publish),
            None => self.create(module, publish),
        }
    }

    pub fn enter(&mut self, stage: Stage) {
        self.report.stages.push(stage);
    }

    /// The outer fault keeps the module from the server. The inner one is the server's refusal of it.
    fn build(&mut self, publish: &Publish) -> Result<Result<Rc<Module>>> {
        let Publish { module: name, build: options, .. } = publish;
        let artifact = self.server.artifact(name).cloned();
        let artifact = artifact.ok_or_else(|| Fault::rejected(format!("there is no module `{name}`")))?;
        self.enter(Stage::Compile);
        let running = self.server.database.as_ref().map(|database| database.module.clone());
        let build = match &running {
            Some(running) if (&running.artifact, &running.options) == (&artifact, options) => running.build.clone(),
            _ => self.server.languages().build(&artifact, options),
        };
        self.report.refusals.clone_from(&build.refusals);
        self.report.assumptions.clone_from(&build.assumptions);
        let program = match build.program.clone() {
            Ok(program) => program,
            Err(BuildFailure::Unsupported(unsupported)) => return Err(Fault::Unsupported(unsupported)),
            Err(BuildFailure::NeedsLanguage(language)) => {
                let language = self.report.missing_language.insert(language);
                return Err(Fault::unsupported(format!("the language `{language}` is not loaded")));
            }
            Err(BuildFailure::Errors(errors)) => {
                self.outcome.at = errors.iter().filter_map(|error| Some(error.at.as_ref()?.to_string())).collect();
                let messages = errors.iter().map(|error| error.message.clone()).collect();
                self.report.compile_errors = errors;
                return Err(Fault::Refused(Verdict::CompileError, messages));
            }
            Err(BuildFailure::Unloadable(error)) => {
                self.enter(Stage::Validate);
                let fault = Fault::rejected(&error.message);
                return Ok(Err(self.blame(Cause::Unloadable(error), fault)));
            }
        };
        self.enter(Stage::Validate);
        self.report.assumptions.extend(Unseen::doubts(running.as_ref().map(|it| &it.build.unseen[..]), &build.unseen));
        if let Some(running) = running.filter(|running| running.program.fingerprint() == program.fingerprint()) {
            return Ok(Ok(running));
        }
        Ok(match program.declarations().validate() {
            Ok(schema) => {
                let (schema, options) = (Rc::new(schema), options.clone());
                Ok(Rc::new(Module { name: name.clone(), artifact, options, program, schema, build }))
            }
            Err(invalid) => Err(self.blame(Cause::Invalid(invalid.clone()), Fault::rejected(invalid))),
        })
    }

    fn create(&mut self, module: Rc<Module>, publish: &Publish) -> Result<Verdict> {
        self.server.last_id += 1;
        self.server.statics = Statics::default();
        let created = self.transact(Database::new(module.clone()), |turn, database| {
            turn.enter(Stage::Migrate);
            for filter in &module.schema.filters {
                let sql = &filter.sql;
                let refusal = |error| Fault::rejected(format!("failed to create row-level security: `{sql}`: {error}"));
                turn.add_filter(database, sql, refusal)?;
            }
            turn.replace_environment(database, publish.env.clone())?;
            if !publish.skip_init && module.schema.lifecycle_reducer(Lifecycle::Init).is_some() {
                turn.enter(Stage::Init);
                turn.run_lifecycle(database, Lifecycle::Init, &Sender::owner(), None)?;
            }
            turn.enter(Stage::Commit);
            Ok(())
        });
        created.map(|()| Verdict::Created).map_err(|fault| {
            // The log belongs to the database, and there is none. The report still has each call's lines.
            self.outcome.logs.clear();
            fault.reworded(|failure, _| match failure {
                CallFailure::Failed(message) => Fault::rejected(message),
                CallFailure::BudgetExceeded => Fault::rejected("init reducer ran out of energy"),
            })
        })
    }

    /// Stores values, if they suit the database's module.
    pub fn replace_environment(&mut self, database: &mut Database, values: BTreeMap<String, String>) -> Result {
        self.enter(Stage::Environment);
        self.report.env_changes = environment::changes(&database.environment, &values);
        environment::check(&values, &database.schema().environment).map_err(|refusal| {
            let fault = Fault::rejected(format!("couldn't validate schema: {refusal}"));
            self.blame(Cause::Environment(refusal), fault)
        })?;
        database.environment = Rc::new(values);
        Ok(())
    }

    /// Checks a rule of row-level security against the tables as they are now, and puts it in force.
    pub fn add_filter(&mut self, database: &mut Database, sql: &Name, refusal: impl FnOnce(String) -> Fault) -> Result {
        let guarded = database.binder(&Sender::owner()).filter(sql).map_err(|error| match error {
            sql::Error::Refused(error) => {
                self.blame(Cause::Filter { sql: sql.to_string(), error: error.clone() }, refusal(error))
            }
            unsupported => unsupported.into(),
        })?;
        database.filters.push((guarded.schema.name.clone(), sql.clone()));
        Ok(())
    }
}
