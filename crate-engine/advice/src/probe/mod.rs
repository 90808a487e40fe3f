//! Questions about a view that take many runs to answer. None of them changes the session.

mod headroom;
mod senders;
#[cfg(test)]
mod tests;

pub use headroom::{Basis, Condition, Headroom, HeadroomRequest, Point, headroom};
pub use senders::{SenderFailure, Survey, senders};

use rehearsal_database::value::{Member, Value, arguments_from_json};
use rehearsal_host::program::Stop;
use rehearsal_host::{Call, Ending, Server};

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ProbeError(String);

impl ProbeError {
    fn work_cap(view: &str) -> Self {
        ProbeError(format!("`{view}` reaches the work cap too soon for an estimate; raise the cap to go on"))
    }
}

impl From<rehearsal_database::data::DataError> for ProbeError {
    fn from(error: rehearsal_database::data::DataError) -> Self {
        ProbeError(error.to_string())
    }
}

/// A view of the running module, with arguments that fit it.
struct Subject<'a> {
    view: &'a str,
    args: Vec<Value>,
}

impl<'a> Subject<'a> {
    /// `args` is a JSON array, or is empty.
    fn new(server: &Server, view: &'a str, args: &str) -> Result<Self, ProbeError> {
        let declared = server.schema().and_then(|schema| schema.view(view));
        let declared = declared.ok_or_else(|| ProbeError(format!("there is no view `{view}`")))?;
        let parameters = declared.parameters.iter().map(|it| Member::new(it.name.clone(), it.ty.clone()));
        let args = arguments_from_json(&parameters.collect::<Vec<_>>(), &[], if args.is_empty() { "[]" } else { args });
        Ok(Subject {
            view,
            args: args.map_err(|error| ProbeError(format!("invalid arguments for `{view}`: {error}")))?,
        })
    }

    fn run(&self, server: &Server, sender: &str) -> Result<Call, ProbeError> {
        match server.try_view(self.view, sender, &self.args) {
            Some((Call { ending: Ending::Stopped(Stop::Unsupported(lack)), .. }, _)) => Err(ProbeError(lack.reason)),
            Some((call, _)) => Ok(call),
            None => Err(ProbeError(format!("the database has lost the view `{}`", self.view))),
        }
    }
}
