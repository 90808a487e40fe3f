//! `rehearse check`: will this publish pass on that database?

mod arguments;
mod deployed;
mod environment;
mod output;
mod settle;

pub use arguments::Arguments;
pub use output::Format;

use crate::folder::Module;
use crate::progress::Progress;
use deployed::Deployed;
use rehearsal_engine::check::{Answer, Doubt, Forecast, Missing, Setup, SetupError};
use rehearsal_engine::data::Remedy;
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::privacy::marks_of;
use rehearsal_engine::program::{Artifact, BuildOptions};
use rehearsal_engine::scenario::{Session, Step};
use std::process::ExitCode;
use std::rc::Rc;

pub fn check(arguments: &Arguments) -> Result<ExitCode, String> {
    let named = arguments.from.as_ref().map(|place| Deployed::read(arguments, place)).transpose()?;
    // The new module is read before a pull, so that no server is troubled for a call that is wrong anyway.
    let mut new = Side::new(arguments, arguments.module(&arguments.to)?)?;
    let mut old = named.map_or_else(|| Deployed::pull(arguments), Ok)?;
    let answer = settle::settle(arguments, &mut old, &mut new)?;
    output::print(&answer, &new.module, arguments.format())?;
    Ok(ExitCode::from(match answer.verdict {
        Forecast::WillPass => 0,
        Forecast::WillFail => 1,
        Forecast::CannotTell => 3,
    }))
}

/// One of the two modules, in the form in which it is run.
struct Side {
    module: Module,
    artifact: Artifact,
    options: BuildOptions,
}

impl Side {
    fn new(arguments: &Arguments, module: Module) -> Result<Self, String> {
        Ok(Self { artifact: module.source.clone().into(), options: arguments.build(&module)?, module })
    }
}

fn answer(arguments: &Arguments, old: &Deployed, new: &Side) -> Result<Answer, String> {
    let (mut session, progress, veil) = (Session::new(), Rc::new(Progress::new()), arguments.veil());
    // The session outlives the line on the terminal, which is wiped when `progress` is dropped.
    let line = Rc::downgrade(&progress);
    session.on_progress(move |it| {
        line.upgrade().iter().for_each(|line| line.show(&format!("{}: {} fuel", it.function, it.fuel)))
    });
    if let Some(cap) = arguments.work_cap {
        session.play(Action::WorkCap(cap));
    }

    let mut notes = Vec::new();
    let setup = Setup {
        start: old.start(arguments, session.server(), &mut notes)?,
        imports: arguments.imports()?,
        empty: arguments.empty.clone(),
        generate: arguments.generate.clone(),
        unread: arguments.unread.clone(),
        read: arguments.read.clone(),
        budget: arguments.budget,
    };
    let mut deployment = match setup.deploy((*session).clone(), &veil, flag_for) {
        Ok(deployment) => deployment,
        Err(SetupError::Unsupported(reason)) => return Ok(Answer::without_database(reason)),
        Err(SetupError::Wrong(reason)) => return Err(reason),
    };

    deployment.define("new", new.artifact.clone());
    let publish = Action::Publish(Publish {
        module: "new".into(),
        env: environment::of(new, arguments.to_env.as_deref(), session.server(), &mut notes)?,
        replace_env: arguments.to_env.is_some(),
        break_clients: arguments.break_clients,
        build: new.options.clone(),
        ..Publish::default()
    });
    let step = Step { private: marks_of(&publish, &deployment.session().exposure()), ..publish.into() };
    let mut answer = Answer::new(&rehearsal_engine::check::check(&deployment, step), &veil, with_flags);
    notes.dedup();
    answer.notes.extend(notes);
    Ok(answer)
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
