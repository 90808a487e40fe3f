//! Running a module's functions on a database. Nothing here commits: that is for the [step](crate::steps) to decide.

mod fault;
mod invoke;
mod materialize;
mod reducer;
mod runtime;

pub(crate) use fault::{CallFailure, Fault, Result, tolerate};
pub(crate) use invoke::{Executor, Invocation};
pub(crate) use materialize::{
    DURING_VIEW_CALL, Occasion, materialize_for, refresh_all_views, refresh_views, run_view, unlisted_view,
};
pub(crate) use reducer::{run_lifecycle, run_reducer, take_writes};
pub use runtime::Progress;
pub(crate) use runtime::{Lane, Listener, Runtime};
