//! The transactions of one step.
//!
//! Most steps are one transaction, and some are several. A publish that disconnects two clients is three: the
//! migration, and then `client_disconnected` for each. If the last of those fails, the first two stay committed.

use super::broadcast::Outbox;
use crate::execute::{CallFailure, Executor, Fault, Result};
use crate::state::Database;
use crate::{Evidence, Outcome, Played, Server, Verdict};

/// Each step takes this many microseconds, so that no two calls have one timestamp.
const TICK: i64 = 1_000;

/// One step under way.
pub(super) struct Turn<'a> {
    /// The server as it was when the step began.
    pub before: &'a Server,
    /// What has been committed so far.
    pub database: Option<Database>,
    pub executor: Executor,
    pub outbox: Outbox,
    pub evidence: Evidence,
}

impl<'a> Turn<'a> {
    pub fn on(server: &'a Server) -> Self {
        let mut executor = Executor::new(server.runtime.clone());
        executor.report.drift = server.drift();
        let (outbox, evidence) = Default::default();
        Self { before: server, database: server.database.clone(), executor, outbox, evidence }
    }

    /// The committed database, for a change that no subscriber hears of.
    pub fn committed(&mut self) -> Result<&mut Database> {
        self.database.as_mut().ok_or_else(|| Fault::rejected("no database"))
    }

    /// A copy of the committed database, for a transaction to work on.
    pub fn begin(&mut self) -> Result<Database> {
        self.committed().cloned()
    }

    /// Commits what `work` makes of `database`, unless it fails. It cannot reach the committed one, nor any client.
    pub fn transact(
        &mut self,
        mut database: Database,
        work: impl FnOnce(&mut Executor, &mut Database) -> Result,
    ) -> Result {
        if let Err(fault) = work(&mut self.executor, &mut database) {
            self.evidence.attempt = Some(self.before.with_state(self.executor.runtime.clone(), Some(database)));
            return Err(fault);
        }
        if let Some(before) = &self.database {
            self.outbox.broadcast(before, &database, &mut self.executor.effort)?;
        }
        database.store.forget_events();
        self.database = Some(database);
        Ok(())
    }

    /// Gives what the step says, and the server after it. There is none after a step that is unsupported.
    pub fn conclude(self, answer: Result<Verdict>) -> (Played, Option<Server>) {
        let Self { before, database, executor, outbox, mut evidence } = self;
        let Executor { mut runtime, mut outcome, mut report, .. } = executor;
        let (result, errors, cause) = match answer {
            Ok(verdict) => {
                evidence.attempt = None;
                (verdict, Vec::new(), None)
            }
            Err(Fault::Refused { verdict, errors, cause }) => (verdict, errors, cause),
            Err(Fault::Function { failure, cause, .. }) => match failure {
                CallFailure::Failed(message) => (Verdict::Failed, vec![message], Some(cause)),
                CallFailure::BudgetExceeded => (Verdict::BudgetExceeded, Vec::new(), Some(cause)),
            },
            Err(Fault::Unsupported(unsupported)) => {
                outcome.disconnected.clear();
                outcome.at.extend(unsupported.at.iter().map(ToString::to_string));
                let errors = vec![report.unsupported.insert(unsupported).reason.clone()];
                let outcome = Outcome { result: Verdict::Unsupported, errors, ..outcome };
                return (Played { outcome, report, evidence }, None);
            }
        };
        evidence.cause = cause.map(|cause| *cause);
        runtime.clock = runtime.clock.saturating_add(TICK);
        let outcome = Outcome { result, errors, sent: outbox.into_sent(), ..outcome };
        (Played { outcome, report, evidence }, Some(before.with_state(runtime, database)))
    }
}
