//! What running one function of a module is given, and what it gives back.

use rehearsal_database::value::Location;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The limits of one call.
#[derive(Clone, Default)]
pub struct Meter {
    /// The server's budget, in fuel.
    pub budget: u64,
    /// What is left of the step's work cap, in fuel.
    pub work_left: u64,
    /// Told the call's fuel so far, every few million.
    pub progress: Option<Rc<dyn Fn(u64)>>,
}

/// How far a program's fuel may be from the server's: the real fuel is between `least` and `most` times the estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FuelBand {
    pub least: f64,
    pub most: f64,
}

impl FuelBand {
    /// The band of a program that counts fuel as the server does.
    pub const EXACT: Self = Self { least: 1.0, most: 1.0 };
}

/// The account of one call.
#[derive(Clone, Debug)]
pub struct Run<T> {
    pub result: Result<T, Stop>,
    pub fuel: u64,
    /// What it takes from the work cap: its fuel, or more if it was slow to interpret.
    pub work: u64,
    pub logs: Vec<LogLine>,
    /// Sampled fuel by the user's line, the largest first.
    pub fuel_by_line: Vec<(Location, u64)>,
    /// Sampled fuel by function, the largest first, where there are no lines.
    pub fuel_by_function: Vec<(String, u64)>,
    /// How the server's runtime tells the stop, if the program is one that it could run.
    pub backtrace: Option<Backtrace>,
}

impl<T> Run<T> {
    /// A call that spent nothing, and logged nothing.
    pub fn of(result: Result<T, Stop>) -> Self {
        let (logs, fuel_by_line, fuel_by_function) = Default::default();
        Self { result, fuel: 0, work: 0, logs, fuel_by_line, fuel_by_function, backtrace: None }
    }
}

/// A trap in the server's words. `Display` gives both parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backtrace {
    pub frames: String,
    pub cause: String,
}

impl std::fmt::Display for Backtrace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.frames, self.cause)
    }
}

/// Why a call ended without returning. A stack lists the user's functions, innermost first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// The module panicked. The message is also the last line of the log.
    Panic {
        message: String,
        stack: Vec<Frame>,
    },
    /// The instance was killed without a word in the log, as by a host call that it misused.
    Trap {
        reason: String,
        stack: Vec<Frame>,
    },
    BudgetExceeded {
        stack: Vec<Frame>,
    },
    /// The step's work cap was reached within the budget.
    WorkCap {
        stack: Vec<Frame>,
    },
    Unsupported(Unsupported),
}

/// Something that Rehearsal cannot run, and so gives no verdict on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unsupported {
    pub reason: String,
    pub at: Option<Location>,
}

/// A function of the user's, and the place that it had reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub function: String,
    /// A binary knows only the place of a panic.
    pub at: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub level: LogLevel,
    pub message: String,
    pub at: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogLevel {
    Error,
    Warn,
    Info,
    Debug,
    Trace,
    Panic,
}
