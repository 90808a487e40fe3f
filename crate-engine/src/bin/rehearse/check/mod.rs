//! `rehearse check`: will this publish pass on that database?

mod arguments;
mod bench;
mod deployed;
mod environment;
mod fix;
mod markdown;
mod output;
mod patch;
mod plan;
mod runbook;
mod settle;

mod stages;
mod team;
mod watch;

pub use arguments::Arguments;
pub use output::Format;
pub use team::with_team_options;

use crate::folder::Module;
use bench::Bench;
use deployed::Deployed;
use rehearsal_engine::check::{Answer, Forecast};
use rehearsal_engine::explain::{Explained, Fix, Severity};
use rehearsal_engine::program::{Artifact, BuildOptions};
use rehearsal_engine::scenario::Moment;
use std::process::ExitCode;

pub fn check(arguments: &Arguments) -> Result<ExitCode, String> {
    arguments.refuse_conflicts()?;
    let named = arguments.from.as_ref().map(|place| Deployed::read(arguments, place)).transpose()?;
    // The new modules are read before a pull, so that no server is troubled for a call that is wrong anyway.
    let sides = Side::all(arguments)?;
    let mut bench = Bench::new(arguments, named.map_or_else(|| Deployed::pull(arguments), Ok)?);
    if arguments.watch {
        return watch::watch(&mut bench);
    }
    let mut decision = settle::settle(&mut bench, sides, &mut |_| true)?;
    if arguments.diff {
        return fix::print_diff(arguments, &decision).map(|()| decision.exit_code(arguments));
    }
    if arguments.fix
        && let Some(fix) = fix::apply(arguments, &decision)?
    {
        let applied = format!("applied: {}", fix.title);
        decision = settle::settle(&mut bench, Side::all(arguments)?, &mut |_| true)?;
        decision.answer.notes.push(applied);
    }
    let advice = match &arguments.plan {
        Some(folder) => Some(plan::write(&bench, &decision, folder)?),
        None => fix::advice(arguments, &decision),
    };
    decision.answer.notes.extend(advice);
    output::print(&decision, arguments).map(|()| decision.exit_code(arguments))
}

/// A module, in the form in which it is run.
#[derive(Clone)]
struct Side {
    module: Module,
    artifact: Artifact,
    options: BuildOptions,
}

impl Side {
    fn new(arguments: &Arguments, module: Module) -> Result<Self, String> {
        Ok(Self { artifact: module.source.clone().into(), options: arguments.build(&module)?, module })
    }

    /// One for each `--to`.
    fn all(arguments: &Arguments) -> Result<Vec<Self>, String> {
        let read = |place| {
            let mut module = arguments.module(place)?;
            module
                .source
                .files
                .extend(arguments.plan.as_deref().map(plan::conversions).transpose()?.into_iter().flatten());
            Self::new(arguments, module)
        };
        arguments.stages.places().map(read).collect()
    }
}

/// An answer, and what it is about.
struct Decision {
    answer: Answer,
    /// The module that its places are in.
    module: Module,
    /// Absent if the database could not be set up.
    moment: Option<Moment>,
}

impl Decision {
    fn way_through(&self) -> Option<&Fix> {
        self.answer.publish.as_ref().and_then(Explained::way_through)
    }

    fn exit_code(&self, arguments: &Arguments) -> ExitCode {
        ExitCode::from(match self.answer.verdict {
            Forecast::WillPass => u8::from(self.is_denied(arguments)),
            Forecast::WillFail => 1,
            Forecast::CannotTell => 3,
        })
    }

    /// A disconnect that `--break-clients` has allowed leaves nothing broken.
    fn is_denied(&self, arguments: &Arguments) -> bool {
        let mut diagnoses = self.answer.publish.iter().flat_map(|publish| &publish.diagnoses);
        arguments.deny_warnings
            && self.answer.verdict == Forecast::WillPass
            && diagnoses.any(|it| it.severity == Severity::Warning && it.code != "clients-disconnected")
    }
}
