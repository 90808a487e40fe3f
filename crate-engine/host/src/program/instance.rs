//! The one way in which the host calls into a module.

use super::{Context, Meter, Response, Run};
use rehearsal_database::value::{Row, Value};
use serde::{Deserialize, Serialize};

/// A running program.
///
/// The host throws an instance away after a call that did not return, so such a call may leave it in any state.
pub trait Instance {
    /// A copy whose statics share nothing that can change with this one's.
    fn duplicate(&self) -> Box<dyn Instance>;

    /// Runs one function, whose parameters `args` fit. Everything else that it may reach is in `context`.
    /// `init` alone gets no arguments, whatever parameters it has.
    ///
    /// Every failure is in the run's result: a function that the language cannot run stops as unsupported.
    fn call(&mut self, callee: Callee, args: &[Value], context: &mut Context, meter: &Meter) -> Run<Returned>;
}

/// A function of the module, by its position among the declarations of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// Runs in a transaction that the host has begun, and that the host commits unless an error is returned.
    Reducer(usize),
    /// Reads in a transaction of the host's, and returns rows or a query.
    View(usize),
    /// Runs outside any transaction, may [begin](Context::begin) its own, and returns a value.
    Procedure(usize),
    /// Runs as a procedure does, [takes a request](Context::take_request), and returns a response.
    Handler(usize),
}

/// What a function gives back.
#[derive(Clone, Debug)]
pub enum Returned {
    /// A procedure's result. A reducer that succeeds returns [`Value::Unit`].
    Value(Value),
    /// The error of a reducer or a view, as text.
    Error(String),
    Rows(Vec<Row>),
    /// SQL for the host to run, whose rows are the view's.
    Query(String),
    Response(Response),
    /// What it gave cannot be read, as the server says in these words. Only a binary can do that.
    Garbled(String),
}

/// Which of the server's runners a program runs on. They word a failure differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Runner {
    /// A panic or an empty budget is a trap.
    #[default]
    Wasm,
    /// Both are recoverable.
    JavaScript,
}
