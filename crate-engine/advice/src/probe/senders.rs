//! Finding the user whose data breaks a view.

use super::{ProbeError, Subject};
use crate::readers;
use rehearsal_host::program::Stop;
use rehearsal_host::{Call, Ending, Reader, Reading};
use rehearsal_session::Session;
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;

const MAX_FAILURES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// How many identities the view was run for.
    pub tried: usize,
    /// How many it was not run for, once the work cap or a hundred failures were reached.
    pub untried: usize,
    pub failures: Vec<SenderFailure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SenderFailure {
    /// An identity in hexadecimal, which is also a client's name.
    pub sender: String,
    pub call: Call,
}

/// Runs a view for each identity that is found in the database's rows. `args` is a JSON array.
///
/// # Errors
///
/// If the view is not there, the arguments do not fit, or the view reaches something that Rehearsal cannot run.
pub fn senders(session: &Session, view: &str, args: &str) -> Result<Survey, ProbeError> {
    let server = session.server();
    let subject = Subject::new(server, view, args)?;
    let users = readers::users(server);
    let mut survey = Survey { untried: users.len(), ..Survey::default() };
    let mut lack = None;
    let readers = users.into_iter().map(|client| Reader { client, args: subject.args.clone() });
    let read = server.clone().read_for_each(view, readers, |Reading { call, .. }| {
        match call.ending {
            Ending::Stopped(Stop::WorkCap { .. }) => return ControlFlow::Break(()),
            Ending::Stopped(Stop::Unsupported(unsupported)) => {
                lack = Some(unsupported);
                return ControlFlow::Break(());
            }
            Ending::Returned => {}
            _ => survey.failures.push(SenderFailure { sender: call.sender.clone().unwrap_or_default(), call }),
        }
        (survey.tried, survey.untried) = (survey.tried + 1, survey.untried - 1);
        if survey.failures.len() == MAX_FAILURES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    read.err().or(lack).map_or(Ok(survey), |lack| Err(ProbeError(lack.reason)))
}
