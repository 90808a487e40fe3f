//! The database that is rehearsed on. It is set up once, however many modules are tried on it.

use super::arguments::{Arguments, read};
use super::deployed::Deployed;
use super::stages::Stage;
use super::{Decision, Side, environment};
use crate::progress::Progress;
use rehearsal_engine::check::{Answer, Deployment, Doubt, Missing, Setup, SetupError, check, check_in_turn};
use rehearsal_engine::clients::{Clients, read_queries};
use rehearsal_engine::data::Remedy;
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::privacy::marks_of;
use rehearsal_engine::scenario::{Session, Step};
use std::rc::Rc;

pub(super) struct Bench<'a> {
    pub arguments: &'a Arguments,
    pub old: Deployed,
    pub progress: Rc<Progress>,
    session: Session,
    /// As the deployed module's source makes it, and as its binary does. The error is why Rehearsal cannot.
    deployments: [Option<Result<Deployment, String>>; 2],
    notes: Vec<String>,
}

impl<'a> Bench<'a> {
    pub fn new(arguments: &'a Arguments, old: Deployed) -> Self {
        let (mut session, progress) = (Session::new(), Rc::new(Progress::unless(arguments.quiet)));
        let line = progress.clone();
        session.on_progress(move |it| line.show(&format!("{}: {} fuel", it.function, it.fuel)));
        if let Some(cap) = arguments.work_cap {
            session.play(Action::WorkCap(cap));
        }
        Self { arguments, old, progress, session, deployments: [None, None], notes: Vec::new() }
    }

    /// Tries the modules in turn. `built` stands in for the deployed module, if that has been built.
    pub fn decide(&mut self, built: Option<&Deployed>, sides: &[Side]) -> Result<Decision, String> {
        let decision = self.try_on(built, sides);
        self.progress.wipe();
        decision
    }

    fn try_on(&mut self, built: Option<&Deployed>, sides: &[Side]) -> Result<Decision, String> {
        let (arguments, module) = (self.arguments, sides.last().map(|side| side.module.clone()).unwrap_or_default());
        let mut deployment = match self.deployment(built)? {
            Ok(deployment) => deployment,
            Err(reason) => return Ok(Decision { answer: Answer::without_database(reason), module, moment: None }),
        };
        let mut notes = self.notes.clone();
        let mut steps = self.steps(&mut deployment, sides, &mut notes)?;
        self.progress.begin("publishing");
        let (checked, stages) = match steps.len() {
            1 => (check(&deployment, steps.remove(0)), Vec::new()),
            _ => check_in_turn(&deployment, steps).ok_or("there is nothing to check")?,
        };

        self.progress.begin("trying fixes");
        let mut answer = Answer { stages, ..Answer::new(&checked, &arguments.veil(), with_flags) };
        if let Some((clients, publish)) = self.clients()?.zip(answer.publish.as_mut()) {
            publish.diagnoses.extend(clients.harms(deployment.session().server(), &checked.moment));
        }
        notes.dedup();
        answer.notes.extend(notes);
        let shown = sides.iter().rfind(|side| checked.moment.artifact() == Some(&side.artifact));
        Ok(Decision { answer, module: shown.map_or(module, |side| side.module.clone()), moment: Some(checked.moment) })
    }

    fn deployment(&mut self, built: Option<&Deployed>) -> Result<Result<Deployment, String>, String> {
        let (arguments, kept) = (self.arguments, &mut self.deployments[usize::from(built.is_some())]);
        if let Some(deployment) = kept {
            return Ok(deployment.clone());
        }
        self.progress.begin("setting up the database");
        let setup = Setup {
            start: built.unwrap_or(&self.old).start(arguments, self.session.server(), &mut self.notes)?,
            imports: arguments.imports()?,
            empty: arguments.empty.clone(),
            generate: arguments.generate.clone(),
            unread: arguments.unread.clone(),
            read: arguments.read.clone(),
            budget: arguments.budget,
        };
        let deployment = match setup.deploy((*self.session).clone(), &arguments.veil(), flag_for) {
            Ok(deployment) => Ok(deployment),
            Err(SetupError::Unsupported(reason)) => Err(reason),
            Err(SetupError::Wrong(reason)) => return Err(reason),
        };
        Ok(kept.insert(deployment).clone())
    }

    fn steps(&self, deployment: &mut Deployment, sides: &[Side], notes: &mut Vec<String>) -> Result<Vec<Step>, String> {
        let (arguments, mut numbered, mut steps) = (self.arguments, (1..).zip(sides), Vec::new());
        for stage in &arguments.stages.0 {
            let action = match stage {
                Stage::Call { reducer, args } => Action::call(reducer, args),
                Stage::Publish(_) => {
                    let Some((number, side)) = numbered.next() else { continue };
                    let module = if sides.len() == 1 { "new".into() } else { format!("stage{number}") };
                    deployment.define(&module, side.artifact.clone());
                    Action::Publish(Publish {
                        module,
                        env: environment::of(side, arguments.to_env.as_deref(), self.session.server(), notes)?,
                        replace_env: arguments.to_env.is_some(),
                        break_clients: arguments.break_clients,
                        build: side.options.clone(),
                        ..Publish::default()
                    })
                }
            };
            steps.push(Step { private: marks_of(&action, &deployment.session().exposure()), ..action.into() });
        }
        Ok(steps)
    }

    /// `None` unless an option asks about them.
    fn clients(&self) -> Result<Option<Clients>, String> {
        let Arguments { queries, clients_from, .. } = self.arguments;
        let mut clients = Clients::default();
        for file in queries {
            clients.queries.extend(read_queries(&read(file)?).map_err(|cause| format!("{}: {cause}", file.display()))?);
        }
        if let Some(place) = clients_from {
            let side = Side::new(self.arguments, self.arguments.module(place)?)?;
            let program = self.session.server().languages().build(&side.artifact, &side.options).program;
            let schema = program.ok().and_then(|program| program.declarations().validate().ok());
            clients.schema =
                Some(schema.ok_or_else(|| format!("{place} cannot be read: `rehearse inspect` says why"))?.into());
        }
        Ok((!queries.is_empty() || clients_from.is_some()).then_some(clients))
    }
}

fn flag_for(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::ChooseDateOrder => "add `--dates day-first` or `--dates month-first`",
        Remedy::SkipColumn => "rename it, or leave it out with `--skip-column TABLE.COLUMN`",
    }
}

/// A doubt, with its place and the flags that would settle it.
fn with_flags(Doubt { message, at, missing }: &Doubt) -> String {
    let advice = match missing {
        Missing::Rows(table) => format!("; give its rows with `--data {table}=FILE`, or say `--empty {table}`"),
        Missing::Arguments(view) => format!("; give them with `--read '{view}(ARGS)'`, or say `--unread {view}`"),
        Missing::Readers(view) | Missing::Read { view, .. } => format!("; if nobody reads it, say `--unread {view}`"),
        Missing::Environment => "; give the deployed environment with `--from-env FILE`".into(),
        Missing::Nothing => String::new(),
    };
    format!("{}{message}{advice}", at.as_ref().map(|at| format!("{at}: ")).unwrap_or_default())
}
