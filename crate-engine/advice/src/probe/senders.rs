//! Finding the user whose data breaks a view.

use super::{ProbeError, Subject};
use rehearsal_database::data::identities;
use rehearsal_host::program::Stop;
use rehearsal_host::{Call, Ending};
use rehearsal_session::Session;
use serde::{Deserialize, Serialize};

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
pub fn senders(session: &Session, view: &str, args: &str) -> Result<Survey, ProbeError> {
    let server = session.server();
    let subject = Subject::new(server, view, args)?;
    let everyone = server.store().map(identities).unwrap_or_default();
    let (mut survey, mut work_left) = (Survey { untried: everyone.len(), ..Survey::default() }, server.work_cap());
    for sender in everyone {
        let call = subject.run(server, &sender)?;
        if matches!(call.ending, Ending::Stopped(Stop::WorkCap { .. })) {
            break;
        }
        (survey.tried, survey.untried) = (survey.tried + 1, survey.untried - 1);
        work_left = work_left.saturating_sub(call.work);
        if call.ending != Ending::Returned {
            survey.failures.push(SenderFailure { sender, call });
        }
        if work_left == 0 || survey.failures.len() == MAX_FAILURES {
            break;
        }
    }
    Ok(survey)
}
