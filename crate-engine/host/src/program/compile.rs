//! From a module's text to something that the host can call.

use super::{Context, FuelBand, Meter, Run, Unsupported};
use rehearsal_database::schema::Declarations;
use rehearsal_database::value::{Location, Row, Value};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone)]
pub struct Build {
    pub program: Result<Rc<dyn Program>, BuildFailure>,
    /// What Rehearsal took on trust. If one of these is false, the real build may differ.
    pub assumptions: Vec<BuildMessage>,
    /// Why `spacetime publish` would not send the module, whatever the server would make of it.
    pub refusals: Vec<BuildMessage>,
}

impl From<BuildFailure> for Build {
    fn from(failure: BuildFailure) -> Self {
        Self { program: Err(failure), assumptions: Vec::new(), refusals: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub enum BuildFailure {
    /// The real compiler would refuse the module. The first error is the surest.
    Errors(Vec<BuildMessage>),
    /// Rehearsal cannot tell what the module declares.
    Unsupported(Unsupported),
}

/// An error or a warning about the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BuildMessage {
    pub message: String,
    pub at: Option<Location>,
    /// What to write instead, if that is known.
    pub help: Option<String>,
}

pub trait Program {
    fn declarations(&self) -> &Declarations;

    /// The first thing that Rehearsal could not run in this function, by its accessor, or in one that it may call.
    fn first_lack(&self, function: &str) -> Option<Unsupported>;

    /// How far the fuel of its calls may be from what the server would charge.
    fn fuel_band(&self) -> FuelBand {
        FuelBand::EXACT
    }

    /// A new instance, with its statics as they are before any call.
    fn instantiate(self: Rc<Self>) -> Box<dyn Instance>;
}

/// A running program. Functions go by their position in the declarations.
///
/// The host throws an instance away after a call that did not return, so it may be left in any state.
pub trait Instance {
    /// A copy whose statics share nothing that can change with this one's.
    fn duplicate(&self) -> Box<dyn Instance>;

    /// The inner error is the one that the reducer returned, as text.
    fn call_reducer(
        &mut self,
        reducer: usize,
        args: &[Value],
        context: &mut Context,
        meter: &Meter,
    ) -> Run<Result<(), String>>;

    fn call_view(&mut self, view: usize, args: &[Value], context: &mut Context, meter: &Meter) -> Run<ViewResult>;
}

/// What a view's function returns.
pub enum ViewResult {
    Rows(Vec<Row>),
    /// The SQL that the query builder wrote, for the host to run.
    Query(String),
}
