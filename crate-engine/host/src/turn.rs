//! One step under way: what it has said so far, and the ways in which it can end early.

use super::broadcast::Outbox;
use super::database::Database;
use super::{Action, Cause, Evidence, Outcome, Played, Report, Server, Verdict};
use crate::program::Unsupported;
use rehearsal_database::migrate::Unknown;
use rehearsal_database::sql::{self, Effort};

/// Each step takes this many microseconds, so that no two calls have one timestamp.
const TICK: i64 = 1_000;

pub(crate) struct Turn {
    pub server: Server,
    pub outcome: Outcome,
    pub report: Report,
    pub evidence: Evidence,
    pub outbox: Outbox,
    /// What the step's calls have taken from the work cap.
    pub work_done: u64,
    pub bytes_logged: usize,
    pub effort: Effort,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

/// Why a step, or a transaction within it, went no further.
pub(crate) enum Fault {
    /// The server answers with this result and these messages.
    Refused(Verdict, Vec<String>),
    /// A reducer or a view failed. Each kind of step words that in its own way.
    Function {
        failure: CallFailure,
        trapped: bool,
    },
    Unsupported(Unsupported),
}

/// `Debug` gives the server's spelling.
#[derive(Debug)]
pub(crate) enum CallFailure {
    Failed(String),
    BudgetExceeded,
}

impl Fault {
    pub fn rejected(message: impl ToString) -> Self {
        Self::Refused(Verdict::Rejected, vec![message.to_string()])
    }

    pub fn while_migrating(message: impl ToString) -> Self {
        Self::Refused(Verdict::ErrorExecutingMigration, vec![message.to_string()])
    }

    /// A function's failure that is no trap.
    pub fn failed(message: String) -> Self {
        Self::Function { failure: CallFailure::Failed(message), trapped: false }
    }

    pub fn unsupported(reason: impl ToString) -> Self {
        Self::Unsupported(Unsupported { reason: reason.to_string(), at: None })
    }

    /// A program has broken its side of the seam.
    pub fn wrong_return(function: &str) -> Self {
        Self::unsupported(format!("`{function}` returned something that its kind of function cannot"))
    }

    /// Puts a function's failure into a step's own words.
    pub fn reworded(self, words: impl FnOnce(CallFailure, bool) -> Self) -> Self {
        match self {
            Self::Function { failure, trapped } => words(failure, trapped),
            other => other,
        }
    }
}

impl From<sql::Error> for Fault {
    fn from(error: sql::Error) -> Self {
        match error {
            sql::Error::Refused(message) => Self::rejected(message),
            sql::Error::Unsupported(reason) => Self::unsupported(reason),
        }
    }
}

impl From<Unknown> for Fault {
    fn from(Unknown { reason, at }: Unknown) -> Self {
        Self::Unsupported(Unsupported { reason, at })
    }
}

impl Turn {
    pub fn new(server: &Server) -> Self {
        Self {
            server: server.clone(),
            outcome: Outcome::default(),
            report: Report::default(),
            evidence: Evidence::default(),
            outbox: Outbox::default(),
            work_done: 0,
            bytes_logged: 0,
            effort: Effort::default(),
        }
    }

    pub fn play(server: &mut Server, action: &Action) -> Played {
        let mut turn = Self::new(server);
        turn.report.drift = server.drift();
        let answer = turn.act(action);
        turn.conclude(answer);
        if turn.outcome.result != Verdict::Unsupported {
            turn.server.clock = turn.server.clock.saturating_add(TICK);
            *server = turn.server;
        }
        Played { outcome: turn.outcome, report: turn.report, evidence: turn.evidence }
    }

    fn act(&mut self, action: &Action) -> Result<Verdict> {
        match action {
            Action::Publish(publish) => return self.publish(publish),
            Action::Call { reducer, args, client } => return self.call(reducer, args, client),
            Action::Procedure { procedure, args, client } => self.call_procedure(procedure, args, client)?,
            Action::Sql { statement, client } => self.sql(statement, client)?,
            Action::Edit(edit) => self.write_rows(|store| edit.apply(store))?,
            Action::Import(import) => self.import(import)?,
            Action::Generate(generate) => self.write_rows(|store| generate.apply(store))?,
            Action::Empty(table) => self.write_rows(|store| rehearsal_database::data::empty(store, table))?,
            Action::Deduplicate { table, column } => {
                self.write_rows(|store| rehearsal_database::data::deduplicate(store, table, column))?
            }
            Action::LeftOut(_) => {}
            Action::ReadAsEveryone(view) => self.read_as_everyone(view)?,
            Action::Subscribe { query, client } => self.subscribe(query, client)?,
            Action::Unsubscribe { query, client } => self.unsubscribe(query, client)?,
            Action::Connect { client } => self.connect(client)?,
            Action::Disconnect { client } => self.disconnect(client)?,
            Action::Advance(duration) => self.advance(*duration)?,
            Action::DropView(view) => {
                self.database()?.drop_view(view).ok_or_else(|| Fault::rejected("no such view"))?
            }
            Action::Reconcile => self.database()?.reconcile(),
            Action::Budget(fuel) => self.server.budget = *fuel,
            Action::WorkCap(fuel) => self.server.set_work_cap(*fuel),
            Action::Runner(runner) => self.server.runner = Some(*runner),
        }
        Ok(Verdict::Ok)
    }

    fn conclude(&mut self, answer: Result<Verdict>) {
        self.outcome.sent = std::mem::take(&mut self.outbox).into_sent();
        (self.outcome.result, self.outcome.errors) = match answer {
            Ok(verdict) => {
                (self.evidence.attempt, self.evidence.cause) = (None, None);
                (verdict, Vec::new())
            }
            Err(Fault::Refused(verdict, errors)) => (verdict, errors),
            Err(Fault::Function { failure, .. }) => {
                self.evidence.cause.get_or_insert(Cause::Function);
                match failure {
                    CallFailure::Failed(message) => (Verdict::Failed, vec![message]),
                    CallFailure::BudgetExceeded => (Verdict::BudgetExceeded, Vec::new()),
                }
            }
            Err(Fault::Unsupported(unsupported)) => {
                self.outcome.sent.clear();
                self.outcome.disconnected.clear();
                self.outcome.at.extend(unsupported.at.iter().map(ToString::to_string));
                self.evidence.cause = None;
                (Verdict::Unsupported, vec![self.report.unsupported.insert(unsupported).reason.clone()])
            }
        };
    }

    /// The committed database, for a change that no subscriber hears of.
    pub fn database(&mut self) -> Result<&mut Database> {
        self.server.database.as_mut().ok_or_else(|| Fault::rejected("no database"))
    }

    pub fn begin(&mut self) -> Result<Database> {
        self.database().cloned()
    }

    /// Commits what `work` makes of `database`, unless it fails.
    pub fn transact(
        &mut self,
        mut database: Database,
        work: impl FnOnce(&mut Self, &mut Database) -> Result,
    ) -> Result {
        match work(self, &mut database) {
            Ok(()) => self.commit(database),
            Err(fault) => {
                self.evidence.attempt.insert(self.server.clone()).database = Some(database);
                Err(fault)
            }
        }
    }

    fn commit(&mut self, mut database: Database) -> Result {
        if let Some(before) = &self.server.database {
            self.outbox.broadcast(before, &database, &mut self.effort)?;
        }
        database.store.forget_events();
        self.server.database = Some(database);
        Ok(())
    }

    /// Notes the cause of a fault, and passes the fault on.
    pub fn blame(&mut self, cause: Cause, fault: Fault) -> Fault {
        self.evidence.cause = Some(cause);
        fault
    }
}

/// Goes on after a function's failure, which the server only logs.
pub(crate) fn tolerate(result: Result) -> Result {
    match result {
        Err(Fault::Function { .. }) => Ok(()),
        other => other,
    }
}
