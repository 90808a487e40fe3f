//! What a module declares, and which of its functions Rehearsal can run.

use super::{FunctionKind, Server};
use crate::program::{Artifact, BuildFailure, BuildOptions, Program};
use rehearsal_database::value::Location;
use serde::{Deserialize, Serialize};

/// With any error, everything but the warnings is empty. Names are as the source writes them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inspection {
    /// Why the module does not load, each after its `file:line`.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub tables: Vec<String>,
    /// The declared environment keys.
    pub environment: Vec<String>,
    pub functions: Vec<FunctionStatus>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionStatus {
    pub name: String,
    pub kind: FunctionKind,
    /// It has been checked and lowered, and so has all that it can call.
    pub runnable: bool,
    /// The first thing that it lacks.
    pub reason: Option<String>,
    /// Where that is, or else where the function is.
    pub at: Option<Location>,
}

impl Server {
    /// Builds a module without publishing it.
    pub fn inspect(&self, artifact: &Artifact, options: &BuildOptions) -> Inspection {
        let build = self.languages().build(artifact, options);
        let warnings = build
            .refusals
            .iter()
            .chain(&build.assumptions)
            .map(|warning| placed(&warning.at, &warning.message))
            .collect();
        let errors = match build.program {
            Ok(program) => return Inspection { warnings, ..contents(&*program) },
            Err(BuildFailure::Errors(errors)) => errors.iter().map(|error| placed(&error.at, &error.message)).collect(),
            Err(BuildFailure::Unloadable(error)) => vec![placed(&error.at, &error.message)],
            Err(BuildFailure::Unsupported(lack)) => vec![placed(&lack.at, &format!("unsupported: {}", lack.reason))],
        };
        Inspection { errors, warnings, ..Inspection::default() }
    }
}

fn contents(program: &dyn Program) -> Inspection {
    let declared = program.declarations();
    let views = declared.views.iter().map(|it| (FunctionKind::View, &it.accessor, &it.at));
    let reducers = declared.reducers.iter().map(|it| (FunctionKind::Reducer, &it.accessor, &it.at));
    let procedures = declared.procedures.iter().map(|it| (FunctionKind::Procedure, &it.accessor, &it.at));
    let functions = views.chain(reducers).chain(procedures).map(|(kind, name, at)| {
        let (reason, place) = program.first_lack(name).map(|lack| (lack.reason, lack.at)).unzip();
        let at = place.flatten().or_else(|| at.clone());
        FunctionStatus { name: name.to_string(), kind, runnable: reason.is_none(), reason, at }
    });
    Inspection {
        tables: declared.tables.iter().map(|table| table.accessor.to_string()).collect(),
        environment: declared.environment.iter().map(|key| key.name.to_string()).collect(),
        functions: functions.collect(),
        ..Inspection::default()
    }
}

fn placed(at: &Option<Location>, message: &str) -> String {
    at.as_ref().map_or_else(|| message.to_owned(), |at| format!("{at}: {message}"))
}
