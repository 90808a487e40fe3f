//! The ways in which a step can end early.

use crate::program::Unsupported;
use crate::{Cause, Verdict};
use rehearsal_database::data::DataError;
use rehearsal_database::migrate::Unknown;
use rehearsal_database::sql;

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

/// Why a step, or a transaction within it, went no further.
pub(crate) enum Fault {
    /// The server answers with this result and these messages.
    Refused {
        verdict: Verdict,
        errors: Vec<String>,
        cause: Option<Box<Cause>>,
    },
    /// A reducer or a view failed. What the server then says depends on the step: see [`Fault::reworded`].
    Function {
        failure: CallFailure,
        trapped: bool,
        cause: Box<Cause>,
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
    pub fn refused(verdict: Verdict, errors: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::Refused { verdict, errors: errors.into_iter().map(|error| error.to_string()).collect(), cause: None }
    }

    pub fn rejected(message: impl ToString) -> Self {
        Self::refused(Verdict::Rejected, [message])
    }

    pub fn while_migrating(message: impl ToString) -> Self {
        Self::refused(Verdict::ErrorExecutingMigration, [message])
    }

    pub fn function(failure: CallFailure, trapped: bool) -> Self {
        Self::Function { failure, trapped, cause: Cause::Function.into() }
    }

    /// A function's failure that is no trap.
    pub fn failed(message: String) -> Self {
        Self::function(CallFailure::Failed(message), false)
    }

    pub fn unsupported(reason: impl ToString) -> Self {
        Self::Unsupported(Unsupported { reason: reason.to_string(), at: None })
    }

    /// A program returned what its [kind of function](crate::program::Callee) may not, such as rows from a reducer.
    pub fn wrong_return(function: &str) -> Self {
        Self::unsupported(format!("`{function}` returned something that its kind of function cannot"))
    }

    /// Gives the fault its cause. What is unsupported has none.
    pub fn because(mut self, new: Cause) -> Self {
        match &mut self {
            Self::Refused { cause, .. } => *cause = Some(new.into()),
            Self::Function { cause, .. } => **cause = new,
            Self::Unsupported(_) => {}
        }
        self
    }

    /// Puts a function's failure into a step's own words, and keeps its cause. `words` is also told if it was a trap.
    ///
    /// A view that panics, for example, makes a call `Failed`, a statement `Rejected` and a publish
    /// `ErrorExecutingMigration`, each with another message.
    pub fn reworded(self, words: impl FnOnce(CallFailure, bool) -> Self) -> Self {
        match self {
            Self::Function { failure, trapped, cause } => words(failure, trapped).because(*cause),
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

impl From<DataError> for Fault {
    fn from(error: DataError) -> Self {
        match error.is_unsupported() {
            true => Self::unsupported(error),
            false => Self::rejected(&error).because(Cause::Data(error)),
        }
    }
}

/// Goes on after a function's failure, which the server only logs.
pub(crate) fn tolerate(result: Result) -> Result {
    match result {
        Err(Fault::Function { .. }) => Ok(()),
        other => other,
    }
}
